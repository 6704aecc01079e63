// The least that an inspector can do: create an instance, read each device's properties, extensions and
// core formats, and destroy the instance. It prints nothing.
#include <vulkan/vulkan.h>

enum { MOST_DEVICES = 64, MOST_EXTENSIONS = 1024 };

int main(void)
{
    VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                     .apiVersion = VK_API_VERSION_1_3};
    VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                 .pApplicationInfo = &application};
    VkInstance instance;
    VkPhysicalDevice devices[MOST_DEVICES];
    uint32_t device_count = MOST_DEVICES;
    if (vkCreateInstance(&info, NULL, &instance) != VK_SUCCESS ||
        vkEnumeratePhysicalDevices(instance, &device_count, devices) != VK_SUCCESS)
        return 1;
    for (uint32_t i = 0; i < device_count; i++) {
        static VkExtensionProperties extensions[MOST_EXTENSIONS];
        vkGetPhysicalDeviceProperties(devices[i], &(VkPhysicalDeviceProperties){0});
        vkEnumerateDeviceExtensionProperties(devices[i], NULL, &(uint32_t){MOST_EXTENSIONS}, extensions);
        for (VkFormat format = 1; format <= VK_FORMAT_ASTC_12x12_SRGB_BLOCK; format++)
            vkGetPhysicalDeviceFormatProperties(devices[i], format, &(VkFormatProperties){0});
    }
    vkDestroyInstance(instance, NULL);
    return 0;
}

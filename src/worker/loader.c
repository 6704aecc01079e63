#include "worker/loader.h"

enum { MOST_PLACES = 8 };

// Each system's usual name comes first. On macOS no folder of Homebrew's or the SDK's is searched by default,
// and MoltenVK can stand in for a loader.
static const char *const LOADERS[OS_PLATFORM_COUNT][MOST_PLACES] = {
    [OS_LINUX] = {"libvulkan.so.1"},
    [OS_WINDOWS] = {"vulkan-1.dll"},
    [OS_MACOS] = {"libvulkan.1.dylib", "/usr/local/lib/libvulkan.1.dylib",
                  "/opt/homebrew/lib/libvulkan.1.dylib", "/opt/local/lib/libvulkan.1.dylib",
                  "libMoltenVK.dylib", "/usr/local/lib/libMoltenVK.dylib",
                  "/opt/homebrew/lib/libMoltenVK.dylib"},
};

bool open_loader(Session *session)
{
    const char *failure = NULL;
    for (const char *const *name = LOADERS[os_platform]; *name && !session->get_command; name++) {
        begin_step(session, STEP_START, "dlopen", 0, NULL, *name);
        void *loader = os_open_library(*name);
        session->get_command =
            loader ? (PFN_vkGetInstanceProcAddr)os_function(loader, "vkGetInstanceProcAddr") : NULL;
        if (!session->get_command && !failure)
            failure = arena_strdup(session->arena, os_library_error());
    }
    if (!session->get_command)
        send_record(session, RECORD_NO_LOADER, LOADERS[os_platform][0], draft_text(session->drafts, failure));
    return session->get_command;
}

#ifdef VK_LUNARG_direct_driver_loading
// Vulkan's callbacks carry no context. A worker has one loader, and confines it once.
static PFN_vkGetInstanceProcAddr loader_command;
static void *driver_library;

enum { DIRECT_LOADING_VERSION = 7 };

static OsFunction driver_export(const char *name)
{
    return driver_library ? os_function(driver_library, name) : NULL;
}

// The loader takes a driver directly only at version 7 of their interface, which adds nothing but that the
// driver's exports can be looked up by name. look_up_in_driver does that for older ones.
// https://github.com/KhronosGroup/Vulkan-Loader/blob/main/docs/LoaderDriverInterface.md
static VKAPI_ATTR VkResult VKAPI_CALL negotiate(uint32_t *version)
{
    TYPE_OF(&negotiate)
    drivers_own = (TYPE_OF(&negotiate))driver_export("vk_icdNegotiateLoaderICDInterfaceVersion");
    VkResult result = drivers_own ? drivers_own(version) : VK_SUCCESS;
    *version = DIRECT_LOADING_VERSION;
    return result;
}

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL look_up_in_driver(VkInstance instance, const char *name)
{
    if (equals(name, "vk_icdNegotiateLoaderICDInterfaceVersion"))
        return (PFN_vkVoidFunction)negotiate;
    OsFunction exported = starts_with(name, "vk_icd") ? driver_export(name) : NULL;
    PFN_vkGetInstanceProcAddr look_up = (PFN_vkGetInstanceProcAddr)driver_export("vk_icdGetInstanceProcAddr");
    return exported || !look_up ? (PFN_vkVoidFunction)exported : look_up(instance, name);
}

// The loader's own answer would load every driver.
static VKAPI_ATTR VkResult VKAPI_CALL list_extensions(const char *layer, uint32_t *count,
                                                      VkExtensionProperties *extensions)
{
    PFN_vkEnumerateInstanceExtensionProperties list =
        (PFN_vkEnumerateInstanceExtensionProperties)(layer ? loader_command : look_up_in_driver)(
            NULL, "vkEnumerateInstanceExtensionProperties");
    if (!list)
        *count = 0;
    return list ? list(layer, count, extensions) : VK_SUCCESS;
}

static VKAPI_ATTR VkResult VKAPI_CALL create_instance(const VkInstanceCreateInfo *given,
                                                      const VkAllocationCallbacks *allocator,
                                                      VkInstance *instance)
{
    Arena arena = {0};
    Names extensions = {0};
    for (uint32_t i = 0; i < given->enabledExtensionCount; i++)
        PUSH(&arena, extensions, given->ppEnabledExtensionNames[i]);
    PUSH(&arena, extensions, "VK_LUNARG_direct_driver_loading");
    VkDirectDriverLoadingInfoLUNARG driver = {VK_STRUCTURE_TYPE_DIRECT_DRIVER_LOADING_INFO_LUNARG,
                                              .pfnGetInstanceProcAddr = look_up_in_driver};
    VkDirectDriverLoadingListLUNARG drivers = {VK_STRUCTURE_TYPE_DIRECT_DRIVER_LOADING_LIST_LUNARG,
                                               (void *)given->pNext,
                                               VK_DIRECT_DRIVER_LOADING_MODE_EXCLUSIVE_LUNARG, 1, &driver};
    VkInstanceCreateInfo info = *given;
    info.pNext = &drivers;
    info.enabledExtensionCount = (uint32_t)extensions.count;
    info.ppEnabledExtensionNames = extensions.items;
    VkResult result =
        ((PFN_vkCreateInstance)loader_command(NULL, "vkCreateInstance"))(&info, allocator, instance);
    arena_release(&arena);
    return result;
}

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL look_up_confined(VkInstance instance, const char *name)
{
    return equals(name, "vkCreateInstance")                         ? (PFN_vkVoidFunction)create_instance
           : equals(name, "vkEnumerateInstanceExtensionProperties") ? (PFN_vkVoidFunction)list_extensions
                                                                    : loader_command(instance, name);
}

void confine_loader(Session *session, const char *library)
{
    uint32_t version = 0;
    PFN_vkEnumerateInstanceVersion ask_version =
        (PFN_vkEnumerateInstanceVersion)session->get_command(NULL, "vkEnumerateInstanceVersion");
    if (!ask_version || ask_version(&version) != VK_SUCCESS || version < API_VERSION(1, 3, 238))
        return;
    driver_library = os_loaded_library(library);
    loader_command = session->get_command;
    session->get_command = look_up_confined;
    negotiate(&(uint32_t){DIRECT_LOADING_VERSION}); // a driver expects this before any other call
}
#else
void confine_loader(MAYBE_UNUSED Session *session, MAYBE_UNUSED const char *library)
{
}
#endif

// The last arguments of an atomic on shared memory. Without them its scope is the device, which a logical
// device that has the Vulkan memory model enabled may forbid.
#extension GL_KHR_memory_scope_semantics : require
#define IN_WORKGROUP gl_ScopeWorkgroup, gl_StorageSemanticsNone, gl_SemanticsRelaxed

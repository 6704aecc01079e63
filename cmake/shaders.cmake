# The probes' workloads: GLSL is compiled to SPIR-V for Vulkan 1.0, and PTX stays text for the driver to compile.
find_program(GLSLANG NAMES glslangValidator glslang REQUIRED)

set(shaders ${PROJECT_SOURCE_DIR}/src/worker/probes/shaders)
set(spirv ${CMAKE_CURRENT_BINARY_DIR}/scramble.spv)
add_custom_command(OUTPUT ${spirv} DEPENDS ${shaders}/scramble.comp VERBATIM
                   COMMAND ${GLSLANG} --quiet -g0 --target-env vulkan1.0 -o ${spirv} ${shaders}/scramble.comp)
embed_files(capsdump_core ${spirv} ${shaders}/mirror.ptx)

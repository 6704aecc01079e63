# The probes' workloads. The SPIR-V is committed (scripts/build-shaders), and PTX stays text for the driver to compile.
file(GLOB workloads CONFIGURE_DEPENDS src/worker/probes/shaders/*.spv src/worker/probes/shaders/*.ptx)
embed_files(capsdump_core ${workloads})

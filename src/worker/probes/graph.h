// Running a data graph whose four tensors are the operands of a MatrixProduct.
#pragma once

#include "worker/probes/product.h"

// On the family in use. Gives the mistake in the result, or NULL. `formats` has one for each operand.
const char *probe_run_graph(Probe *probe, Spirv graph, MatrixProduct product, const VkFormat *formats);

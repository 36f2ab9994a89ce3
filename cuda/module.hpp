#pragma once

#include "cuda/context.hpp"

namespace gpubench::cuda {

// `origin` names the compiler and target that made `image`, for when the driver refuses it.
// The module and its kernels load themselves again after a fault.
std::unique_ptr<gpu::Module> load_module(std::shared_ptr<Context> context, const std::string& image,
                                         std::string origin);

}  // namespace gpubench::cuda

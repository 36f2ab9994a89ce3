#pragma once

#include "cuda/card.hpp"
#include "cuda/compiler.hpp"

namespace gpubench::cuda {

std::unique_ptr<gpu::Runtime> open_runtime(std::shared_ptr<const Driver> driver,
                                           std::shared_ptr<const Compiler> compiler, Card card);

}  // namespace gpubench::cuda

// hash_once KERNEL BATCH SLICE [KEY VALUE]...
// Hashes one batch for a simulator to watch, laid out as on a GPU, and compares it with the
// reference. Prints the bytes of global traffic that the kernel's formula gives for it.
#include <iostream>

#include "cpu/engine.hpp"
#include "gpu/device.hpp"
#include "opencl/runtime.hpp"
#include "schemes/list.hpp"
#include "tests/opencl/impostor.hpp"

namespace gpubench::opencl {
namespace {

void hash_once(const std::vector<std::string>& words) {
  Tuning tuning{
      .kernel = words.at(0), .batch = std::stoull(words.at(1)), .slice = std::stoull(words.at(2))};
  Settings settings;
  for (std::size_t i = 3; i < words.size(); i += 2) settings[words[i]] = words.at(i + 1);
  const auto take = [&](const char* key, const char* fallback) {
    const auto entry = settings.extract(key);
    return entry.empty() ? fallback : entry.mapped();
  };
  tuning.keep = std::stoull(take("keep", "0"));
  const Scheme& scheme = find_scheme(take("scheme", "lyra2"));
  const ParamsPtr params = scheme.parse(settings);

  Impostor driver;
  driver.be_gpu("");
  auto runtime = open_runtime(driver.hardware(), "opencl");
  std::cout << "platform " << driver.hardware().platform_name() << "\nformula "
            << std::to_string(real(tuning.batch) *
                              gpu::traffic_bytes(*params, tuning, runtime->limits()))
            << '\n';

  std::vector<Input> inputs(tuning.batch, {.salt = to_bytes("somesaltsomesalt")});
  for (std::size_t i = 0; i < inputs.size(); ++i) inputs[i].password.assign(30 * i, 'p');
  const DevicePtr device = gpu::open_device(std::move(runtime));
  const auto hashes = device->prepare(params, {.tuning = tuning})->hash(inputs);
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    if (hashes.at(i) != cpu::reference_hash(*params, inputs[i])) {
      throw std::runtime_error("wrong hash in slot " + std::to_string(i));
    }
  }
}

}  // namespace
}  // namespace gpubench::opencl

int main(int count, char** arguments) {
  try {
    gpubench::opencl::hash_once({arguments + 1, arguments + count});
    return 0;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}

#include "commands/kernel_files.hpp"

#include <fmt/core.h>

#include <filesystem>
#include <utility>

#include "core/text.hpp"
#include "formats/document/files.hpp"
#include "formats/input/text.hpp"
#include "gpu/kernel_files.hpp"

namespace gpubench::commands {
namespace {

// All but the files that test the device itself.
std::vector<std::string> editable_names() {
  std::vector<std::string> names = gpu::embedded_names();
  for (const char* own : {"probes.cl", "self_test.cl"}) std::erase(names, own);
  std::ranges::sort(names);
  return names;
}

// In one encoding and with one line ending, and with each line under its own number.
std::string kernel_text(const std::filesystem::path& path) {
  TextReader reader(path.string());
  std::string text;
  std::uint64_t lines = 0;
  while (const std::optional<Line> line = reader.next()) {
    if (line->text.find('\0') != std::string::npos) reader.fail(line->number, "this is not text");
    text += std::string(line->number - std::exchange(lines, line->number) - 1, '\n');
    text += line->text.substr(0, line->text.find_last_not_of(" \t\x1a") + 1) + '\n';
  }
  if (text.empty()) reader.fail(0, "it is empty; remove it to use the built-in text");
  return text;
}

KernelEdits read_kernels(const std::string& folder) {
  const std::vector<std::string> names = editable_names();
  KernelEdits files;
  std::error_code cause;
  for (const auto& entry : std::filesystem::directory_iterator(folder, cause)) {
    const std::string name = entry.path().filename().string();
    const std::string lower = lower_case(name);
    // An edit that was saved under another name would be left out unnoticed.
    const bool looks_meant =
        !name.starts_with('.') &&
        (lower.ends_with(".cl") || lower.ends_with(".cuh") || lower.ends_with(".cl.txt"));
    if (std::ranges::binary_search(names, name)) {
      files[name] = kernel_text(entry.path());
    } else if (looks_meant) {
      throw UsageError(
          keyed("kernel_dir"), folder,
          fmt::format("no kernel file is named {}; keep the names that devices {} gives",
                      in_quotes(name), keyed("write_kernels")));
    }
  }
  if (cause)
    throw UsageError(keyed("kernel_dir"), folder, "cannot read the folder: " + cause.message());
  if (files.empty())
    throw UsageError(
        keyed("kernel_dir"), folder,
        fmt::format("it has no kernel file; devices {} writes them", keyed("write_kernels")));
  return files;
}

}  // namespace

void write_kernels(const Session& session, const std::string& folder) {
  std::error_code cause;
  std::filesystem::create_directories(folder, cause);
  if (cause)
    throw UsageError(keyed("write_kernels"), folder, "cannot make the folder: " + cause.message());
  const std::vector<std::string> names = editable_names();
  for (const std::string& name : names) {
    const std::filesystem::path path = std::filesystem::path(folder) / name;
    if (std::filesystem::exists(path, cause) && kernel_text(path) != gpu::embedded_file(name))
      throw UsageError(keyed("write_kernels"), folder,
                       name + " there differs, and would be lost; choose another folder");
  }
  for (const std::string& name : names) replace_file(folder + "/" + name, gpu::embedded_file(name));
  session.note({fmt::format("wrote {} to {}; run {} compiles them", counted(names.size(), "file"),
                            printable(folder), keyed("kernel_dir"))});
}

EditedKernels edit_kernels(const Session& session, const std::string& folder,
                           const std::vector<DevicePtr>& devices) {
  if (folder.empty()) return {};
  const KernelEdits files = read_kernels(folder);
  EditedKernels edited{.digest = "blake2b:" + digest(gpu::joined_files(editable_names(), files))};
  for (const DevicePtr& device : devices) {
    if (device->edit_kernels(files)) edited.devices.push_back(device);
  }
  if (edited.devices.empty())
    throw UsageError(keyed("kernel_dir"), folder,
                     "only a cuda: or opencl: device compiles kernels, and none is chosen");
  std::vector<std::string> changed;
  for (const auto& [name, text] : files) {
    if (text != gpu::embedded_file(name)) changed.push_back(name);
  }
  session.note({fmt::format("the kernel text is {}; it differs from the built-in text in {}",
                            edited.digest, changed.empty() ? "no file" : listed(changed, 8))});
  return edited;
}

}  // namespace gpubench::commands

#include "measure/devices/library_device.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <filesystem>

#include "core/error.hpp"
#include "core/text.hpp"
#include "measure/devices/foreign/device.hpp"
#include "measure/devices/foreign/fingerprint.hpp"
#include "schemes/list.hpp"

namespace gpubench {
namespace {

using foreign::ArgumentTag;
using foreign::Message;

std::string tagged(ArgumentTag tag, const std::string& text) {
  return static_cast<char>(tag) + text;
}
std::string written_argument(std::uint64_t number) {
  return tagged(ArgumentTag::number, std::to_string(number));
}
std::string written_argument(const Bytes& bytes) {
  return tagged(ArgumentTag::bytes, {bytes.begin(), bytes.end()});
}
std::string written_argument(const NativeCall::Output& output) {
  return tagged(ArgumentTag::output, std::to_string(output.bytes));
}
std::string written_argument(const NativeCall::ResultOf& result) {
  return tagged(ArgumentTag::result_of, result.function);
}

class LibraryCaller final : public foreign::Caller {
 public:
  LibraryCaller(const LibraryUse& use, ParamsPtr params)
      : use_(use), params_(std::move(params)), usual_(use.usual_call(*params_)) {}

  [[nodiscard]] Message job(const Input& input) const override {
    const NativeCall call = use_.call(*params_, input);
    Message job{call.function};
    for (const NativeCall::Argument& argument : call.arguments) {
      job.push_back(
          std::visit([](const auto& value) { return written_argument(value); }, argument));
    }
    return job;
  }

  [[nodiscard]] Bytes hash_in(const std::string& output) const override {
    std::uint64_t result = 0;
    std::memcpy(&result, output.data(), std::min(sizeof result, output.size()));
    if (usual_.success == NativeCall::Success::pointer) {
      if (result == 0) throw DeviceError(usual_.function + "() returned NULL");
    } else if (const auto status = static_cast<std::int32_t>(result);
               status != (usual_.success == NativeCall::Success::one ? 1 : 0)) {
      throw DeviceError(fmt::format("{}() returned {}", usual_.function, status));
    }
    const std::string written = output.substr(sizeof result);
    return usual_.hash_in ? usual_.hash_in(written) : to_bytes(written);
  }

 private:
  LibraryUse use_;
  ParamsPtr params_;
  NativeCall usual_;
};

// The loader looks for a bare name only in the system's folders.
std::string file_for(const std::string& path) {
  const bool is_here = path.find('/') == std::string::npos && access(path.c_str(), F_OK) == 0;
  return is_here ? "./" + path : path;
}

struct Loading {
  std::string file{};
  std::string complaint{};  // the loader's
};

// A crash or a hang will happen again, as a record's error.
Loading try_to_load(const Message& code) try {
  constexpr double patience_seconds = 5;
  return {.file = foreign::Worker(code, patience_seconds).file()};
} catch (const foreign::Refusal& error) {
  return {.complaint = error.what()};
} catch (const DeviceError&) {
  return {};
}

// A scheme that lacks the cost gets 0.
std::uint64_t cost_argument(const Params& params, const std::string& key) {
  const std::uint64_t cost = params.count(key).value_or(0);
  if (cost <= max_u32) return cost;
  throw Infeasible(fmt::format("PHS() needs a {} that fits in 32 bits", key));
}

NativeCall phs_call(const Params& params, const Input& input) {
  return {"PHS",
          {NativeCall::Output{params.output_bytes()}, params.output_bytes(), input.password,
           input.password.size(), input.salt, input.salt.size(), cost_argument(params, "tcost"),
           cost_argument(params, "mcost")}};
}

class PhsDevice final : public foreign::ForeignDevice {
 public:
  using ForeignDevice::ForeignDevice;

 private:
  [[nodiscard]] std::unique_ptr<foreign::Caller> caller_for(
      const ParamsPtr& params) const override {
    return std::make_unique<LibraryCaller>(LibraryUse{nullptr, phs_call, nullptr}, params);
  }
};

std::string fingerprint_and_compiler(const std::string& file) {
  const std::string compiler = foreign::compiler_of(file);
  return foreign::fingerprint({file}) + (compiler.empty() ? "" : " by " + compiler);
}

// Such as "libsodium.so.23.3.0 blake2b:...": the file's name often tells the version.
std::string driver_of(const std::string& file) {
  if (file.empty()) return "";
  return std::filesystem::path(file).filename().string() + " " + fingerprint_and_compiler(file);
}

class LibDevice final : public foreign::ForeignDevice {
 public:
  LibDevice(const std::string& text, const Library& library, const Message& code, Loading loading)
      : ForeignDevice("lib", text, code, driver_of(loading.file)),
        library_(&library),
        complaint_(std::move(loading.complaint)) {}

 private:
  [[nodiscard]] std::unique_ptr<foreign::Caller> caller_for(
      const ParamsPtr& params) const override {
    const LibraryUse* use = params->scheme().use_on(info().id);
    if (use == nullptr) {
      throw Unsupported(
          fmt::format("{} is not called for {}", library_->title, params->scheme().name));
    }
    auto caller = std::make_unique<LibraryCaller>(*use, params);
    if (complaint_.empty()) return caller;
    throw DeviceError(fmt::format(
        "{} could not be loaded ({}); install it (the package {}), or name its file as {}:PATH",
        library_->title, complaint_, library_->package, library_->device()));
  }

  const Library* library_;
  std::string complaint_;
};

const Library& library_named(const std::string& id) {
  std::vector<std::string> known;
  for (const Scheme& scheme : schemes()) {
    if (const LibraryUse* use = scheme.use_on(id)) return *use->library;
    for (const LibraryUse& use : scheme.libraries) {
      if (std::ranges::count(known, use.library->device()) == 0)
        known.push_back(use.library->device());
    }
  }
  throw UsageError(
      keyed("device"), id,
      fmt::format("no such library; give {}, each with an optional :PATH", join(known)));
}

}  // namespace

DevicePtr open_lib_device(const std::string& text) {
  const Library& library = library_named("lib:" + text);
  Message code{"library", library.start, ""};
  if (text == library.name) {
    code.insert(code.end(), library.files.begin(), library.files.end());
  } else {
    code.push_back(file_for(text.substr(library.name.size() + 1)));
    if (code.back().empty()) throw UsageError(keyed("device"), "lib:" + text, "the path is empty");
  }
  return std::make_shared<LibDevice>(text, library, code, try_to_load(code));
}

DevicePtr open_phs_device(const std::string& path) {
  const std::string valid = "give a shared library that exports PHS()";
  if (path.empty()) throw UsageError(keyed("device"), "phs:", valid);
  const Message code{"library", "", "PHS", file_for(path)};
  if (const std::string complaint = try_to_load(code).complaint; !complaint.empty()) {
    throw UsageError(keyed("device"), "phs:" + path, fmt::format("{}; {}", complaint, valid));
  }
  return std::make_shared<PhsDevice>("phs", path, code, fingerprint_and_compiler(code.back()));
}

}  // namespace gpubench

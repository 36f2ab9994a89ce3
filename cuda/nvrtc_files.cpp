#include "cuda/nvrtc_files.hpp"

#include <glob.h>

#include <algorithm>
#include <filesystem>

#include "core/host.hpp"
#include "core/text.hpp"

namespace gpubench::cuda {
namespace {

using Paths = std::vector<std::string>;

// Adds what matches a shell pattern below a folder, whose own name is taken as it stands.
void add_matches(Paths& paths, const std::string& folder, const std::string& pattern) {
  std::string whole;
  for (const char c : folder) {
    if (std::string_view("\\*?[]{},").find(c) != std::string_view::npos) whole += '\\';
    whole += c;
  }
  glob_t found{};
  if (glob((whole + pattern).c_str(), GLOB_BRACE, nullptr, &found) == 0) {
    for (std::size_t i = 0; i < found.gl_pathc; ++i) {
      if (std::ranges::find(paths, found.gl_pathv[i]) == paths.end()) {
        paths.emplace_back(found.gl_pathv[i]);
      }
    }
  }
  globfree(&found);
}

// Relative ones are left out, so that no code is loaded from wherever the program happens to run.
Paths folders_in(std::initializer_list<const char*> variables) {
  Paths folders;
  for (const char* variable : variables) {
    for (const std::string& folder : split(host::environment(variable), ':')) {
      if (folder.starts_with('/')) folders.push_back(folder);
    }
  }
  return folders;
}

// Where a Python may be installed, those in use first.
Paths python_prefixes() {
  Paths prefixes = folders_in({"VIRTUAL_ENV", "CONDA_PREFIX"});
  for (const std::string& folder : folders_in({"PATH"})) {
    Paths pythons;
    add_matches(pythons, folder, "/python{3,}");
    for (const std::string& python : pythons) {
      // That of a virtual environment is a link, and either end may hold the wheel.
      std::error_code broken;
      for (const auto& path :
           {std::filesystem::path(python), std::filesystem::canonical(python, broken)}) {
        if (!path.empty()) add_matches(prefixes, path.parent_path().parent_path(), "");
      }
    }
  }
  for (const std::string& base : folders_in({"PYTHONUSERBASE"})) add_matches(prefixes, base, "");
  for (const std::string& root : folders_in({"PYENV_ROOT"})) {
    add_matches(prefixes, root, "/versions/*");
  }
  const std::string condas = "/{*conda*,*forge*,*mamba*}{,/envs/*}";
  for (const std::string& home : folders_in({"HOME"})) {
    add_matches(prefixes, home,
                "/{.local,.venv,venv,.virtualenvs/*,.pyenv/versions/*,.conda/envs/*}");
    add_matches(prefixes, home, condas);
  }
  add_matches(prefixes, "", "/{usr/local,usr,opt/venv,venv,venv/*}");
  add_matches(prefixes, "/opt", condas);
  return prefixes;
}

Paths library_folders() {
  Paths folders;
  for (const std::string& root : folders_in({"CUDA_HOME", "CUDA_PATH", "CONDA_PREFIX"})) {
    add_matches(folders, root, "/lib{64,}");
  }
  add_matches(folders, "", "/{usr/local/cuda,opt/cuda,usr/local/cuda-*}/lib{64,}");
  // The wheels for CUDA 13 use the folder cu13, and the earlier ones cuda_nvrtc.
  const std::string wheels = "/nvidia/{cu[0-9]*,cuda_nvrtc}/lib";
  // The Python package lies beside the wheel that its extra brings.
  add_matches(folders, std::filesystem::path(host::program_folder()).parent_path(), wheels);
  for (const std::string& folder : folders_in({"PYTHONPATH"})) add_matches(folders, folder, wheels);
  for (const std::string& prefix : python_prefixes()) {
    add_matches(folders, prefix, "/lib{,64}/python3*/{site,dist}-packages" + wheels);
    add_matches(folders, prefix, "/lib");  // where conda puts its own package
  }
  return folders;
}

}  // namespace

std::vector<std::string> nvrtc_files(int driver_version) {
  const Paths folders = library_folders();
  Paths files;
  const auto add = [&](const std::string& name) {
    files.push_back(name);
    for (const std::string& folder : folders) add_matches(files, folder, "/" + name);
  };
  const int driver_major = driver_version / 1000;
  if (driver_major >= 13) add("libnvrtc.so.13");
  if (driver_major >= 12) add("libnvrtc.so.12");
  add("libnvrtc.so.11.2");  // the name of every release from 11.2 to 11.8
  if (driver_major < 12) add("libnvrtc.so.12");
  if (driver_major < 13) add("libnvrtc.so.13");
  add("libnvrtc.so");
  return files;
}

}  // namespace gpubench::cuda

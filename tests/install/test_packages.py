"""What is installed and packed. tools/install-check does the same on a fresh system."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

from program import POCL, SOURCE, ProgramTest, Result, execute, flags_of, known_answers, program

BUILD = Path(os.environ["BUILD"])
NOBODY = 65534


class Installed(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        self.folder.chmod(0o755)
        (self.folder / "home").mkdir(0o555)
        (self.folder / "tmp").mkdir()
        (self.folder / "tmp").chmod(0o1777)

    def install(self) -> Path:
        """Installs to one folder and moves the tree to another."""
        self.exits(0, execute(["cmake", "--install", BUILD, "--prefix", self.folder / "first"]))
        return (self.folder / "first").rename(self.folder / "moved here")

    def pack(self, generator: str, pattern: str) -> Path:
        config = BUILD / "CPackConfig.cmake"
        self.exits(0, execute(["cpack", "--config", config, "-G", generator, "-B", self.folder]))
        [package] = self.folder.glob(pattern)
        return package

    def as_user(self, path: Path, words: str, *more: str) -> Result:
        """Never as root, and in a home that cannot be written."""
        home = self.folder / "home"
        variables = {"PATH": os.defpath, "HOME": str(home), "TMPDIR": str(self.folder / "tmp")}
        variables |= {"CUDA_VISIBLE_DEVICES": "", "OCL_ICD_VENDORS": str(POCL)}
        user = NOBODY if os.geteuid() == 0 else None
        command = [str(path), *words.split(), *more]
        done = subprocess.run(
            command, capture_output=True, text=True, cwd=home, env=variables, user=user
        )
        return self.exits(0, Result(done.returncode, done.stdout, done.stderr))

    def measures_its_own_library(self, path: Path, prefix: Path) -> None:
        [library] = prefix.glob("lib*/**/liblyra2.so")
        words = "run --mcost 8 --role defender --max-time 0.1s --json --device cpu --device"
        records = self.as_user(path, words, f"phs:{library}").lines()
        self.assertEqual([record["status"] for record in records], ["ok", "ok"])

    def test_runs_through_a_link_after_a_move(self) -> None:
        prefix = self.install()
        link = self.folder / "link"
        link.symlink_to(prefix / "bin/lyra2-gpubench")
        self.measures_its_own_library(link, prefix)

    def test_pocl_works_with_a_read_only_home(self) -> None:
        if not POCL.exists():
            self.skipTest("there is no PoCL")
        path = self.install() / "bin/lyra2-gpubench"
        answer = known_answers()[1]
        result = self.as_user(path, "hash --device opencl:0", *flags_of(answer))
        self.assertEqual(result.out, answer["hash_hex"] + "\n")

        # PoCL runs what it finds in its cache, so a folder that others can write is passed over.
        [cache] = (self.folder / "tmp").iterdir()
        self.assertTrue(list(cache.rglob("*.so")))
        cache.chmod(0o777)
        self.assertIn("opencl:0", self.as_user(path, "devices").out)
        [other] = set((self.folder / "tmp").iterdir()) - {cache}
        self.assertEqual(other.stat().st_mode & 0o777, 0o700)

    def test_the_archive_brings_its_libraries(self) -> None:
        self.exits(0, execute(["tar", "-xf", self.pack("TGZ", "*.tar.gz"), "-C", self.folder]))
        [path] = self.folder.glob("*/bin/lyra2-gpubench")
        prefix = path.parents[1]
        for binary in (path, prefix / "libexec/lyra2-gpubench/lyra2-gpubench-worker"):
            found = re.findall(r"(lib\S+)\.so\S* => (\S+)", execute(["ldd", binary]).out)
            outside = {name for name, place in found if not place.startswith(str(prefix))}
            self.assertIn("libc", outside)
            self.assertLessEqual(outside, {"libc", "libm", "libgcc_s", "libstdc++"})
        self.measures_its_own_library(path, prefix)

    def test_the_deb_names_what_it_needs(self) -> None:
        if not shutil.which("dpkg-shlibdeps"):
            self.skipTest("there is no dpkg")
        package = self.pack("DEB", "*.deb")
        control = self.exits(0, execute(["dpkg-deb", "--field", package])).out
        self.assertRegex(control, r"Depends: .*libfmt.*libsodium.*libyaml-cpp")
        self.assertNotRegex(control, r"Depends: .*(opencl|cuda|nvidia)")
        self.assertRegex(control, r"Recommends: .*pocl.*gnuplot")
        self.exits(0, execute(["dpkg-deb", "--extract", package, self.folder / "root"]))
        prefix = self.folder / "root/usr"
        self.assertFalse(list(prefix.rglob("libfmt*")))
        self.assertTrue((prefix / "share/man/man1/lyra2-gpubench.1.gz").exists())
        self.measures_its_own_library(prefix / "bin/lyra2-gpubench", prefix)

    def test_a_c_project_links_through_cmake_and_pkg_config(self) -> None:
        prefix = self.install()
        [example] = prefix.glob("share/doc/*/examples/c")
        build = self.folder / "build"
        self.exits(
            0,
            execute(
                ["cmake", "-S", example, "-B", build, "-GNinja", f"-DCMAKE_PREFIX_PATH={prefix}"]
            ),
        )
        self.exits(0, execute(["cmake", "--build", build]))
        self.assertIn("right password: success", self.exits(0, execute([build / "login"])).out)

        prefix = prefix.rename(self.folder / "again")
        [pc] = prefix.rglob("lyra2.pc")
        flags = execute(
            ["pkg-config", "--cflags", "--libs", "lyra2"], PKG_CONFIG_PATH=str(pc.parent)
        )
        source = SOURCE / "examples/c/login.c"
        self.exits(0, execute(["cc", source, *flags.out.split(), "-o", build / "second"]))
        self.exits(0, execute([build / "second"], LD_LIBRARY_PATH=str(pc.parents[1])))


class Subproject(ProgramTest):
    def test_brings_only_the_library_and_changes_no_setting(self) -> None:
        """It is configured here; tools/install-check builds it too."""
        options = ["-GNinja", "-DLYRA2_GIT_URL=unused", f"-DFETCHCONTENT_SOURCE_DIR_LYRA2={SOURCE}"]
        self.exits(0, execute(["cmake", "-S", SOURCE / "examples/c", "-B", self.folder, *options]))
        cache = (self.folder / "CMakeCache.txt").read_text()
        self.assertIn("\nCMAKE_BUILD_TYPE:STRING=\n", cache)
        foreign = "GPUBENCH_|CPACK_|CMAKE_PROJECT_VERSION|CMAKE_INSTALL_LIBDIR|fmt|CLI11|nlohmann"
        self.assertEqual(re.findall(rf"^(?:{foreign}).*", cache, re.MULTILINE), [])
        self.assertFalse((self.folder / "compile_commands.json").exists())

        steps = self.exits(0, execute(["ninja", "-C", self.folder, "-t", "compdb"])).out
        flags = {Path(step["file"]): step["command"].split() for step in json.loads(steps)}
        ours = {path: words for path, words in flags.items() if path.suffix == ".cpp"}
        folders = {str(path.relative_to(SOURCE).parent) for path in ours}
        self.assertEqual(folders, {"core", "cpu", "schemes/lyra2", "lib"})
        self.assertTrue(all("-O2" in words for words in ours.values()))
        self.assertNotIn("-O2", flags[SOURCE / "examples/c/login.c"])


class Version(ProgramTest):
    def commit_of(self, source: Path) -> str:
        output = self.folder / "version.cpp"
        script = source / "tools/cmake/version.cmake"
        self.exits(0, execute(["cmake", f"-DSOURCE={source}", f"-DOUTPUT={output}", "-P", script]))
        [commit] = re.findall(r'commit\(\) \{ return "(.*)"', output.read_text())
        return str(commit)

    def test_names_the_commit_in_a_checkout_and_in_an_archive(self) -> None:
        tree = self.folder / "tree"
        for name in (
            "tools/cmake/version.cmake",
            "core/version.cpp.in",
            ".gitattributes",
            "README.md",
        ):
            (tree / name).parent.mkdir(parents=True, exist_ok=True)
            # These tests may themselves come from an archive.
            text = re.sub('"[0-9a-f]{40}"', '"$Format:%H$"', (SOURCE / name).read_text())
            (tree / name).write_text(text)
        self.assertEqual(self.commit_of(tree), "unknown")

        def git(*words: str) -> str:
            identity = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
            return self.exits(
                0, execute(["git", "-C", tree, *identity, *words], GIT_CONFIG_GLOBAL=os.devnull)
            ).out

        git("init")
        git("add", ".")
        git("commit", "-m", "test")
        commit = git("rev-parse", "HEAD")[:12]
        (tree / "README.md").write_text("pages do not count")
        self.assertEqual(self.commit_of(tree), commit)

        git("archive", "--prefix=archive/", "-o", "../archive.tar", "HEAD")
        self.exits(0, execute(["tar", "-xf", self.folder / "archive.tar", "-C", self.folder]))
        self.assertEqual(self.commit_of(self.folder / "archive"), commit)

        names = set()
        for change in "ab":
            (tree / ".gitattributes").write_text(change)
            names.add(self.commit_of(tree))
            self.assertRegex(self.commit_of(tree), rf"^{commit}-dirty\.[0-9a-f]{{8}}$")
        self.assertEqual(len(names), 2)

    def test_the_citation_has_this_version(self) -> None:
        version = program("--version").out.split()[1]
        self.assertIn(f"\nversion: {version}\n", (SOURCE / "CITATION.cff").read_text())

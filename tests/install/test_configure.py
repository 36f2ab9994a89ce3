"""Configurations of the source tree that no preset makes."""

from program import SOURCE, ProgramTest, execute

# CMake knows a compiler by its macros, so no second one need be installed.
POSING_AS_CLANG = "-D__clang__ -D__clang_major__=14 -D__clang_minor__=0 -D__clang_patchlevel__=0"


class Configure(ProgramTest):
    def test_c_and_cpp_compilers_of_different_makes_leave_nothing_without_a_rule(self) -> None:
        configure = ["cmake", "-S", str(SOURCE), "-B", str(self.folder), "-G", "Ninja"]
        said = self.exits(0, execute(configure, CXX="g++", CC="gcc", CFLAGS=POSING_AS_CLANG)).out
        self.assertIn("The CXX compiler identification is GNU", said)
        self.assertIn("The C compiler identification is Clang", said)
        # A dry run of build.ninja itself would stop at the check for new files.
        plan = self.folder / "plan.ninja"
        plan.write_text((self.folder / "build.ninja").read_text())
        listed = self.exits(0, execute(["ninja", "-C", self.folder, "-f", plan.name, "-n"])).out
        self.assertIn("Linking CXX executable lyra2-gpubench", listed)

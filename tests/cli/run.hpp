#pragma once

#include <sys/wait.h>

#include <sstream>

#include "support/support.hpp"

namespace trommel::test {

struct Result {
  int status;
  std::string out;
  std::string err;
};

/// Runs the command, which is built beside the tests, in `folder`, with `input` as in.csv. The shell command `feed`
/// writes its standard input.
inline Result run(const Folder& folder, const std::string& arguments, std::string_view input = "",
                  std::string_view feed = "cat in.csv") {
  const auto program = std::filesystem::read_symlink("/proc/self/exe").replace_filename("trommel");
  std::ostringstream line;
  line << "cd " << folder.write("in.csv", input).parent_path() << " && (" << feed << ") | " << program << " >out 2>err "
       << arguments;
  const int status = std::system(line.str().c_str());  // NOLINT(bugprone-command-processor): as a user would
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, content_of(folder / "out"), content_of(folder / "err")};
}

inline Result run(const std::string& arguments, std::string_view input = "") { return run(Folder(), arguments, input); }

}  // namespace trommel::test

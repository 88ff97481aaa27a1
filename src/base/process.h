#pragma once

#include <cstdio>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace matprev {

/// A temporary file without a name, which not even SIGKILL leaves behind.
class ScratchFile {
public:
    ScratchFile();

    void append(std::string_view bytes);
    std::string read() const;
    /// Positioned at the start.
    int descriptor() const;

private:
    std::unique_ptr<std::FILE, int (*)(std::FILE*)> stream_;
};

/// One word for a POSIX shell.
std::string shell_word(const std::string& word);

/// Runs a program without a shell and returns its standard output, which is a file that it can
/// seek in. A first word without a slash is looked for on PATH. Throws what the program printed
/// if it fails.
std::string run_program(std::vector<std::string> words, const ScratchFile& input = {});

}  // namespace matprev

#include "base/process.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

#include "base/diagnostics.h"
#include "base/files.h"

namespace matprev {
namespace {

[[noreturn]] void fail(std::string_view action, int code) {
    throw Error(fmt::format("cannot {}: {}", action, std::generic_category().message(code)));
}

}  // namespace

ScratchFile::ScratchFile() : stream_(std::tmpfile(), std::fclose) {
    if (!stream_) fail("create a temporary file", errno);
    fcntl(fileno(stream_.get()), F_SETFD, FD_CLOEXEC);
}

void ScratchFile::append(std::string_view bytes) {
    if (std::fwrite(bytes.data(), 1, bytes.size(), stream_.get()) != bytes.size() ||
        std::fflush(stream_.get()) != 0)
        fail("write a temporary file", errno);
}

std::string ScratchFile::read() const {
    return read_bytes(fmt::format("/proc/self/fd/{}", descriptor()));
}

int ScratchFile::descriptor() const {
    lseek(fileno(stream_.get()), 0, SEEK_SET);
    return fileno(stream_.get());
}

std::string shell_word(const std::string& word) {
    const auto plain = [](unsigned char c) {
        return (c < 128 && std::isalnum(c) != 0) ||
               std::string_view("-_./:,+=").find(char(c)) != std::string::npos;
    };
    if (!word.empty() && word[0] != '=' && std::ranges::all_of(word, plain)) return word;
    return fmt::format("'{}'", replace_all(word, '\'', R"('\'')"));
}

std::string run_program(std::vector<std::string> words, const ScratchFile& input) {
    std::vector<char*> arguments(words.size() + 1);
    for (size_t i = 0; i < words.size(); ++i) arguments[i] = words[i].data();

    const ScratchFile output, messages;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input.descriptor(), STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output.descriptor(), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, messages.descriptor(), STDERR_FILENO);
    pid_t child = 0;
    const int code =
        posix_spawnp(&child, arguments[0], &actions, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    if (code != 0) fail(fmt::format("run {}", words[0]), code);

    int status = 0;
    while (waitpid(child, &status, 0) < 0) {
        if (errno != EINTR) fail(fmt::format("wait for {}", words[0]), errno);
    }
    if (status != 0) {
        const std::string said = messages.read().substr(0, 1000);
        throw Error(fmt::format("{} {}\n  {}", words[0],
                                WIFEXITED(status) ? "failed" : "was killed",
                                said.substr(0, said.find_last_not_of('\n') + 1)));
    }
    return output.read();
}

}  // namespace matprev

#include "importers/assimp/worker/process_limits.hpp"

#include <poll.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <thread>

/// Null unless a sanitizer's allocator is in the program.
extern "C" [[gnu::weak]] std::size_t __sanitizer_get_heap_size();

namespace galley::pipeline::assimp {

namespace {

void set_limit(auto resource, rlim_t value) {
    rlimit limit{};
    getrlimit(resource, &limit);
    limit.rlim_cur = std::min(value, limit.rlim_max);
    setrlimit(resource, &limit);
}

}  // namespace

// The kernel's parent-death signal would come when the parent's thread ends, not its process.
void exit_when_closed(int socket) {
    std::thread([socket] {
        pollfd hang_up{.fd = socket, .events = 0, .revents = 0};
        while (poll(&hang_up, 1, -1) <= 0) {
        }
        _exit(0);
    }).detach();
}

void limit_process(double seconds, double mebibytes) {
    set_limit(RLIMIT_CORE, 0);
    // A sanitizer's shadow memory is past any limit.
    if (__sanitizer_get_heap_size == nullptr) {
        set_limit(RLIMIT_DATA, static_cast<rlim_t>(mebibytes) << 20U);
    }

    // The parent may have left the signal ignored or blocked.
    std::signal(SIGPROF, SIG_DFL);
    sigset_t none;
    sigemptyset(&none);
    pthread_sigmask(SIG_SETMASK, &none, nullptr);
    const auto microseconds = static_cast<long long>(seconds * 1e6);
    itimerval timer{};
    timer.it_value.tv_sec = microseconds / 1'000'000;
    timer.it_value.tv_usec = microseconds % 1'000'000;
    setitimer(ITIMER_PROF, &timer, nullptr);
}

}  // namespace galley::pipeline::assimp

// The worker's limits on itself.
#pragma once

namespace galley::pipeline::assimp {

/// Ends this process, whatever it is doing, once the other end of `socket` is closed.
void exit_when_closed(int socket);

/// SIGPROF ends this process after `seconds` more of processor time. Allocations fail past
/// `mebibytes` in all.
void limit_process(double seconds, double mebibytes);

}  // namespace galley::pipeline::assimp

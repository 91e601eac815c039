// libFuzzer's way into a target, and mutations that leave most of a file's structure standing.
#include "fuzz/fuzz_target.hpp"

#include <tbb/global_control.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cstdint>
#include <cstring>
#include <random>
#include <string>
#include <vector>

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t most);

namespace galley::fuzz {
namespace {

using Random = std::minstd_rand;

constexpr std::array<std::string_view, 30> awkward_numbers{"0",
                                                           "1",
                                                           "2",
                                                           "3",
                                                           "4",
                                                           "5",
                                                           "7",
                                                           "16",
                                                           "-1",
                                                           "-2",
                                                           "-0.0",
                                                           "0.5",
                                                           "255",
                                                           "256",
                                                           "65535",
                                                           "65536",
                                                           "1000000",
                                                           "2147483647",
                                                           "-2147483648",
                                                           "4294967295",
                                                           "4294967296",
                                                           "9223372036854775807",
                                                           "-9223372036854775808",
                                                           "18446744073709551615",
                                                           "1e-42",
                                                           "1e-20",
                                                           "1e19",
                                                           "3e38",
                                                           "-3e38",
                                                           "1e300"};

constexpr std::array<std::uint32_t, 16> awkward_words{
    0,      1,      2,       3,          4,          6,          16,         0xff,
    0x4000, 0xffff, 0x10000, 0x7f7fffff, 0x7f800000, 0x7fffffff, 0x80000000, 0xffffffff};

bool is_text(std::string_view input) {
    return !input.empty() && input.substr(0, 64).find('\0') == std::string_view::npos;
}

/// The longest runs of characters that pass `belongs`.
template <class Test>
std::vector<std::string_view> runs_of(std::string_view text, const Test& belongs) {
    std::vector<std::string_view> runs;
    for (auto start = text.begin(); start != text.end();) {
        const auto end = std::find_if_not(start, text.end(), belongs);
        if (end != start) runs.emplace_back(start, end);
        start = std::find_if(end, text.end(), belongs);
    }
    return runs;
}

/// Replaces a number, a word or a line, and returns the whole.
std::string mutate_text(std::string_view text, Random& random) {
    enum Unit : std::uint8_t { number, word, line };
    const Unit unit = std::array{number, number, number, word, line}[random() % 5];
    auto runs = runs_of(text, [unit](unsigned char c) {
        if (unit == line) return c != '\n';
        return std::isalnum(c) != 0 || c == '_' || c == '-' || c == '.';
    });
    std::erase_if(runs, [unit](std::string_view run) {
        return unit != line && (unit == word) != (run[0] >= 'A');
    });
    if (runs.empty()) return std::string(text);

    const std::string_view old = runs[random() % runs.size()];
    std::string replacement(runs[random() % runs.size()]);
    if (unit == number && random() % 4 != 0) {
        replacement = awkward_numbers[random() % awkward_numbers.size()];
    } else if (unit == line) {
        replacement = random() % 2 == 0 ? "" : replacement.append("\n").append(old);
    }
    return std::string(text).replace(old.data() - text.data(), old.size(), replacement);
}

/// Moves nothing, so the file's lengths and offsets stay right.
void mutate_in_place(std::span<std::uint8_t> bytes, Random& random) {
    const auto rest = bytes.subspan(random() % bytes.size());
    if (random() % 2 == 0) {
        rest[0] += static_cast<std::uint8_t>(random() % 2 == 0 ? random() : random() % 5 - 2);
        return;
    }
    const std::uint32_t word = awkward_words[random() % awkward_words.size()];
    std::memcpy(rest.data(), &word, std::min<std::size_t>(rest.size(), 1U << (random() % 3)));
}

}  // namespace
}  // namespace galley::fuzz

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                               std::size_t most, unsigned seed) {
    using namespace galley::fuzz;
    Random random(seed);
    if (size == 0 || size > most || random() % 4 == 0) return LLVMFuzzerMutate(data, size, most);
    const std::string_view input(reinterpret_cast<const char*>(data), size);
    if (!is_text(input)) {
        mutate_in_place({data, size}, random);
        return size;
    }
    return mutate_text(input, random).copy(reinterpret_cast<char*>(data), most);
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    // One thread, so that an input takes the same path every time.
    static const tbb::global_control threads(tbb::global_control::max_allowed_parallelism, 1);
    galley::fuzz::run_input({reinterpret_cast<const char*>(data), size});
    return 0;
}

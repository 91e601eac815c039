// A build's result, for people and for programs.
#pragma once

#include <galley/pipeline/build.hpp>

#include <cstdint>
#include <string>

namespace galley::pipeline {

/// `path[:line]: error: cause`, with no newline.
std::string to_text(const Diagnostic& diagnostic);
/// "12.3 MB", in powers of 1000.
std::string size_to_text(std::uint64_t bytes);
std::string_view to_text(AssetStatus status);

/// Counts, time, and bytes in and out, with no newline.
std::string summary_line(const BuildResult& result);

std::string json_report(const BuildResult& result);
/// A page that needs no other file.
std::string html_report(const BuildResult& result);
/// In the Trace Event format of Chrome and Perfetto.
std::string chrome_trace(const BuildResult& result);

}  // namespace galley::pipeline

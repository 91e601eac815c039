// Cooked programs, and their vertex input, on OpenGL.
#pragma once

#include "context.hpp"

namespace galley::opengl {

/// If the driver refuses the program, its reasons go to `log`, null-terminated.
Result<ProgramHandle> create_program(Context& gl, const format::EffectSection& effect,
                                     const format::Program& program, std::span<char> log) noexcept;

void set_vertex_input(const Context& gl, const VertexAttributes& attributes,
                      std::span<const VertexStream> streams) noexcept;

}  // namespace galley::opengl

#pragma once

#include <galley/opengl_device.hpp>

namespace galley::viewer {

/// An OpenGL 3.3 or ES 3.0 context that needs no display. It is current while it lives.
class EglContext {
public:
    explicit EglContext(bool es = false);
    EglContext(const EglContext&) = delete;
    EglContext& operator=(const EglContext&) = delete;
    ~EglContext();

    static OpenGlDevice::Function get_proc_address(const char* name);

private:
    void* display_ = nullptr;
    void* context_ = nullptr;
};

}  // namespace galley::viewer

#include "egl_context.hpp"

#include "failure.hpp"

#include <EGL/egl.h>
#include <EGL/eglext.h>

#include <array>

namespace galley::viewer {

EglContext::EglContext(bool es)
    : display_(eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr)) {
    const std::array<EGLint, 5> version{EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION,
                                        es ? 0 : 3, EGL_NONE};
    if (eglInitialize(display_, nullptr, nullptr) &&
        eglBindAPI(es ? EGL_OPENGL_ES_API : EGL_OPENGL_API)) {
        context_ = eglCreateContext(display_, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version.data());
    }
    if (!context_ || !eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, context_)) {
        throw Failure({ErrorCode::unsupported, "EGL gives no OpenGL context without a display"});
    }
}

// The display stays: all of a process's contexts share it.
EglContext::~EglContext() {
    if (eglGetCurrentContext() == context_) {
        eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    }
    eglDestroyContext(display_, context_);
}

OpenGlDevice::Function EglContext::get_proc_address(const char* name) {
    return eglGetProcAddress(name);
}

}  // namespace galley::viewer

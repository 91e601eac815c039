// The manual's C++ for a game, from its own text, amid what each sample takes for granted.
#include <galley/content_manager.hpp>
#include <galley/effect.hpp>
#include <galley/effect_parameters.hpp>
#include <galley/model.hpp>
#include <galley/model_geometry.hpp>
#include <galley/octree.hpp>
#include <galley/opengl_device.hpp>
#include <galley/vulkan_device.hpp>

#include <GL/glcorearb.h>
#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#include <cmath>
#include <functional>
#include <vector>

namespace samples {

using galley::ContentManager;
using galley::DeviceContext;
using galley::Model;
using galley::ModelMeshPart;
using galley::Ref;

int report(std::string_view asset, const char* cause);
void log(std::string_view asset, const char* cause);
void draw(const Model& model);
void draw(const galley::Material& material, galley::BufferHandle vertices,
          galley::BufferHandle indices);
void record_commands();

struct ThreadPool {
    void run(std::function<void()> job);
    [[nodiscard]] unsigned size() const;
};
extern ThreadPool pool;

int readme() {
#include "samples/README_1.inc"
    return 0;
}

void animate(const Ref<Model>& model, float seconds) {
#include "samples/animation_1.inc"
}

void use_opengl(DeviceContext& context, const ModelMeshPart& part,
                const Ref<galley::Effect>& effect, std::uint32_t program) {
#include "samples/devices_1.inc"
}

void use_vulkan(DeviceContext& context, VkInstance instance, VkPhysicalDevice physical_device,
                VkDevice vk_device, VkQueue queue, std::uint32_t queue_family,
                const VkPhysicalDeviceFeatures& features, const VkSubmitInfo& frame,
                VkFence fence) {
#include "samples/devices_2.inc"
}

void use_effect(ContentManager& content, const ModelMeshPart& part, float seconds) {
#include "samples/effects_1.inc"
}

void play(galley::Device* device, const volatile bool& playing) {
#include "samples/runtime_1.inc"
}

void draw_model(const Ref<Model>& scout, float distance, float field, float height) {
#include "samples/runtime_2.inc"
}

void read_geometry(const Ref<Model>& scout, const ModelMeshPart& part) {
#include "samples/runtime_3.inc"
}

void lend_threads(galley::Jobs& jobs, galley::Allocator& allocator) {
#include "samples/runtime_4.inc"
}

void load_in_background(DeviceContext& context, ContentManager& content, Ref<Model>& castle) {
#include "samples/runtime_5.inc"
}

void make_by_hand(DeviceContext& context) {
#include "samples/runtime_6.inc"
}

#include "samples/runtime_7.inc"

galley::Result<Ref<Level>> load_level(ContentManager& content) {
    return content.load<Level>("first.level");
}

void cull(const galley::format::BoundingBox& world_box, const galley::format::BoundingBox& box,
          const galley::format::BoundingBox& new_box, std::uint32_t index_of_ship,
          const galley::Matrix& view_projection, std::vector<std::uint32_t>& visible) {
#include "samples/runtime_8.inc"
}

}  // namespace samples

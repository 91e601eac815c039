#include "vulkan_pipelines.hpp"

namespace galley::viewer {
namespace {

template <class... Parts>
std::string bytes_of(const Parts&... parts) {
    static_assert((std::has_unique_object_representations_v<Parts> && ...));
    std::string bytes;
    (bytes.append(reinterpret_cast<const char*>(&parts), sizeof(parts)), ...);
    return bytes;
}

VkPipelineColorBlendAttachmentState blend_state(format::Blend blend) {
    // In the order of Blend.
    constexpr std::array<std::array<VkBlendFactor, 2>, 5> factors{
        {{VK_BLEND_FACTOR_ONE, VK_BLEND_FACTOR_ZERO},
         {VK_BLEND_FACTOR_SRC_ALPHA, VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA},
         {VK_BLEND_FACTOR_ONE, VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA},
         {VK_BLEND_FACTOR_ONE, VK_BLEND_FACTOR_ONE},
         {VK_BLEND_FACTOR_DST_COLOR, VK_BLEND_FACTOR_ZERO}}};
    const auto [source, target] = factors[static_cast<std::size_t>(blend)];
    return {.blendEnable = blend != format::Blend::opaque,
            .srcColorBlendFactor = source,
            .dstColorBlendFactor = target,
            .colorWriteMask =
                VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT | VK_COLOR_COMPONENT_B_BIT};
}

}  // namespace

void VulkanPipelines::begin_frame() {
    std::erase_if(entries_, [](const auto& entry) { return !entry.second.used; });
    for (auto& [key, entry] : entries_) entry.used = false;
}

VkPipeline VulkanPipelines::find(const Draw& draw, const VulkanVertexInput& input) {
    Entry& entry = entries_[bytes_of(draw.program, draw.state, draw.clockwise_front, input.bindings,
                                     input.attributes)];
    if (!entry.pipeline) entry.pipeline = make(draw, input);
    entry.used = true;
    return entry.pipeline.get();
}

Unique<VkPipeline> VulkanPipelines::make(const Draw& draw, const VulkanVertexInput& input) const {
    constexpr std::array<VkCullModeFlags, 3> cull_modes{VK_CULL_MODE_NONE, VK_CULL_MODE_BACK_BIT,
                                                        VK_CULL_MODE_FRONT_BIT};
    constexpr std::array dynamic_states{VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};

    const VulkanProgram& program = VulkanDevice::native(draw.program);
    const VkPipelineVertexInputStateCreateInfo vertices = input.state();
    const VkPipelineInputAssemblyStateCreateInfo assembly{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
    const VkPipelineViewportStateCreateInfo viewport{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
        .viewportCount = 1,
        .scissorCount = 1};
    const VkPipelineRasterizationStateCreateInfo rasterization{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
        .cullMode = cull_modes[static_cast<std::size_t>(draw.state.cull)],
        // Vulkan sees the target upside down.
        .frontFace =
            draw.clockwise_front ? VK_FRONT_FACE_COUNTER_CLOCKWISE : VK_FRONT_FACE_CLOCKWISE,
        .lineWidth = 1};
    const VkPipelineMultisampleStateCreateInfo multisample{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = target_.samples()};
    const VkPipelineDepthStencilStateCreateInfo depth{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
        .depthTestEnable = VK_TRUE,
        .depthWriteEnable = draw.state.depth_write,
        .depthCompareOp = static_cast<VkCompareOp>(draw.state.depth_test)};
    const VkPipelineColorBlendAttachmentState attachment = blend_state(draw.state.blend);
    const VkPipelineColorBlendStateCreateInfo blend{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
        .attachmentCount = 1,
        .pAttachments = &attachment};
    const VkPipelineDynamicStateCreateInfo dynamic{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
        .dynamicStateCount = dynamic_states.size(),
        .pDynamicStates = dynamic_states.data()};
    const VkGraphicsPipelineCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .stageCount = static_cast<std::uint32_t>(program.stages.size()),
        .pStages = program.stages.data(),
        .pVertexInputState = &vertices,
        .pInputAssemblyState = &assembly,
        .pViewportState = &viewport,
        .pRasterizationState = &rasterization,
        .pMultisampleState = &multisample,
        .pDepthStencilState = &depth,
        .pColorBlendState = &blend,
        .pDynamicState = &dynamic,
        .layout = program.layout,
        .renderPass = target_.render_pass()};
    VkPipeline pipeline = nullptr;
    check(vkCreateGraphicsPipelines(gpu_.device(), nullptr, 1, &info, nullptr, &pipeline));
    return gpu_.own(pipeline, vkDestroyPipeline);
}

}  // namespace galley::viewer

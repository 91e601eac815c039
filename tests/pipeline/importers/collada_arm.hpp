#pragma once

namespace galley::test {

/// Z-up centimetres: a textured triangle, of which the bone `Elbow` holds one corner, and a clip
/// that lifts the bone by 50 in 2 s.
inline constexpr const char* collada_arm = R"(<?xml version="1.0" encoding="utf-8"?>
<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
<asset><unit meter="0.01"/><up_axis>Z_UP</up_axis></asset>
<library_images><image id="i"><init_from>old%20skin.png</init_from></image></library_images>
<library_effects><effect id="e"><profile_COMMON><technique sid="t"><lambert>
  <emission><color>
    0 0 0 1 </color></emission>
  <diffuse><texture texture="i" texcoord="uv"/></diffuse>
</lambert></technique></profile_COMMON></effect></library_effects>
<library_materials><material id="m" name="Skin"><instance_effect url="#e"/></material></library_materials>
<library_geometries><geometry id="g"><mesh>
  <source id="p"><float_array id="pa" count="9">0 0 0 100 0 0 0 0 200</float_array>
    <technique_common><accessor source="#pa" count="3" stride="3"><param name="X" type="float"/>
    <param name="Y" type="float"/><param name="Z" type="float"/></accessor></technique_common></source>
  <vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
  <triangles count="1" material="s"><input semantic="VERTEX" source="#v" offset="0"/><p>0 1 2</p></triangles>
</mesh></geometry></library_geometries>
<library_controllers><controller id="c"><skin source="#g">
  <source id="j"><Name_array id="ja" count="1">elbow</Name_array><technique_common>
    <accessor source="#ja" count="1"><param name="JOINT" type="name"/></accessor></technique_common></source>
  <source id="b"><float_array id="ba" count="16">1 0 0 -100 0 1 0 0 0 0 1 0 0 0 0 1</float_array>
    <technique_common><accessor source="#ba" count="1" stride="16">
    <param name="TRANSFORM" type="float4x4"/></accessor></technique_common></source>
  <source id="w"><float_array id="wa" count="1">1</float_array><technique_common>
    <accessor source="#wa" count="1"><param name="WEIGHT" type="float"/></accessor></technique_common></source>
  <joints><input semantic="JOINT" source="#j"/><input semantic="INV_BIND_MATRIX" source="#b"/></joints>
  <vertex_weights count="3"><input semantic="JOINT" source="#j" offset="0"/>
    <input semantic="WEIGHT" source="#w" offset="1"/><vcount>0 1 0</vcount><v>0 0</v></vertex_weights>
</skin></controller></library_controllers>
<library_animations><animation id="lift">
  <source id="t"><float_array id="ta" count="2">0 2</float_array><technique_common>
    <accessor source="#ta" count="2"><param name="TIME" type="float"/></accessor></technique_common></source>
  <source id="z"><float_array id="za" count="2">0 50</float_array><technique_common>
    <accessor source="#za" count="2"><param name="Z" type="float"/></accessor></technique_common></source>
  <sampler id="k"><input semantic="INPUT" source="#t"/><input semantic="OUTPUT" source="#z"/></sampler>
  <channel source="#k" target="n1/move.Z"/>
</animation></library_animations>
<library_visual_scenes><visual_scene id="scene">
  <node id="n1" sid="elbow" name="Elbow" type="JOINT"><translate sid="move">100 0 0</translate></node>
  <node id="n2" name="Arm"><instance_controller url="#c"><bind_material><technique_common>
    <instance_material symbol="s" target="#m"/></technique_common></bind_material></instance_controller></node>
</visual_scene></library_visual_scenes>
<scene><instance_visual_scene url="#scene"/></scene></COLLADA>)";

}  // namespace galley::test

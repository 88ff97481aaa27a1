// Stand-in for AutoLight.cginc. A light's falloff is in its colour, so attenuation is its shadow.

#define AUTOLIGHT_INCLUDED
#define DIRECTIONAL 1
#define USING_DIRECTIONAL_LIGHT 1
#define LIGHTMAP_OFF 1
#define LIGHTPROBE_SH 1

// Code for point and spot lights may name these, but it never runs.
float4x4 unity_WorldToLight, _LightMatrix0;
float4 _LightPositionRange, _LightShadowData;
sampler2D _LightTexture0, _LightTextureB0;

#define SHADOW_COORDS(index)
#define UNITY_SHADOW_COORDS(index)
#define LIGHTING_COORDS(light, shadow)
#define UNITY_LIGHTING_COORDS(light, shadow)
#define DECLARE_LIGHT_COORDS(index)

#define TRANSFER_SHADOW(o)
#define UNITY_TRANSFER_SHADOW(o, uv)
#define TRANSFER_VERTEX_TO_FRAGMENT(o)
#define UNITY_TRANSFER_LIGHTING(o, uv)
#define COMPUTE_LIGHT_COORDS(o)

#define SHADOW_ATTENUATION(i) matprev_atten
#define UNITY_SHADOW_ATTENUATION(i, position) matprev_atten
#define LIGHT_ATTENUATION(i) matprev_atten
#define UNITY_LIGHT_ATTENUATION(name, i, position) float name = matprev_atten;

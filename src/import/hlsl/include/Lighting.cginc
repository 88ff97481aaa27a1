// Stand-in for Lighting.cginc, and for what surface shaders are given.

#define LIGHTING_INCLUDED

float4 _SpecColor;

struct SurfaceOutput {
    float3 Albedo;
    float3 Normal;
    float3 Emission;
    float Specular;
    float Gloss;
    float Alpha;
};

struct UnityLight {
    float3 color;
    float3 dir;
    float ndotl;
};
struct UnityIndirect {
    float3 diffuse;
    float3 specular;
};
struct UnityGI {
    UnityLight light;
    UnityIndirect indirect;
};
struct UnityGIInput {
    UnityLight light;
    float3 worldPos;
    float3 worldViewDir;
    float atten;
    float3 ambient;
    float4 lightmapUV;
    float4 boxMin[2];
    float4 boxMax[2];
    float4 probePosition[2];
    float4 probeHDR[2];
};

#define UNITY_LIGHT_FUNCTION_APPLY_INDIRECT

UnityGI UnityGlobalIllumination(UnityGIInput data, float occlusion, float3 normal) {
    UnityGI gi;
    gi.light = data.light;
    gi.light.color *= data.atten;
    gi.indirect.diffuse = matprev_irradiance(normal) * occlusion;
    gi.indirect.specular = 0;
    return gi;
}
UnityGI UnityGI_Base(UnityGIInput data, float occlusion, float3 normal) {
    return UnityGlobalIllumination(data, occlusion, normal);
}

float4 LightingLambert(SurfaceOutput s, UnityGI gi) {
    float3 light = gi.light.color * max(0, dot(s.Normal, gi.light.dir));
    return float4(s.Albedo * (light + gi.indirect.diffuse), s.Alpha);
}
void LightingLambert_GI(SurfaceOutput s, UnityGIInput data, inout UnityGI gi) {
    gi = UnityGlobalIllumination(data, 1, s.Normal);
}

float4 LightingBlinnPhong(SurfaceOutput s, float3 viewDir, UnityGI gi) {
    float peak = pow(max(0, dot(s.Normal, normalize(gi.light.dir + viewDir))), 128 * s.Specular);
    return LightingLambert(s, gi) + float4(gi.light.color * _SpecColor.rgb * s.Gloss * peak, 0);
}
void LightingBlinnPhong_GI(SurfaceOutput s, UnityGIInput data, inout UnityGI gi) {
    LightingLambert_GI(s, data, gi);
}

// What `surf` gets as its Normal is in this space: tangent space if it writes one, or else world space.
float3x3 matprev_surface_axes;

#define INTERNAL_DATA
#define WorldNormalVector(input, normal) mul((float3)(normal), matprev_surface_axes)
#define WorldReflectionVector(input, normal) reflect(input.worldRefl, WorldNormalVector(input, normal))

// Stand-in for the ShaderLibrary folders of URP and the SRP core, written from their documented
// behaviour. It follows the built-in pipeline's stand-ins, in place of a pass's first such include.
// The renderer presents one light at a time as the main light, so there are no additional ones.

#define UNIVERSAL_PIPELINE_CORE_INCLUDED
#define UNIVERSAL_LIGHTING_INCLUDED
#undef UNITY_VERSION
#define UNITY_VERSION 202230
#define VERSION_GREATER_EQUAL(major, minor) ((major) <= 14)
#define VERSION_LOWER(major, minor) ((major) > 14)

#define real float
#define real2 float2
#define real3 float3
#define real4 float4
#define real2x2 float2x2
#define real3x3 float3x3
#define real4x4 float4x4
#define PI UNITY_PI
#define TWO_PI UNITY_TWO_PI
#define FOUR_PI UNITY_FOUR_PI
#define HALF_PI UNITY_HALF_PI
#define INV_PI UNITY_INV_PI
#define INV_TWO_PI UNITY_INV_TWO_PI
#define FLT_EPS 5.960464478e-8
#define FLT_MIN 1.175494351e-38
#define FLT_MAX 3.402823466e+38
#define HALF_MIN 6.103515625e-5
#define HALF_MAX 65504.0
#define REAL_MIN FLT_MIN
#define REAL_EPS FLT_EPS
#define kDielectricSpec float4(0.04, 0.04, 0.04, 0.96)
#define ZERO_INITIALIZE(type, name) name = (type)0;
#define FRONT_FACE_TYPE bool
#define FRONT_FACE_SEMANTIC SV_IsFrontFace
#define IS_FRONT_VFACE(face, front, back) ((face) ? (front) : (back))
#define _MainLightPosition _WorldSpaceLightPos0
#define _MainLightColor _LightColor0
#define _ScaledScreenParams _ScreenParams
#define _ScreenSize float4(_ScreenParams.xy, 1 / _ScreenParams.xy)
#define _TimeParameters float4(_Time.y, _SinTime.w, _CosTime.w, 0)
#define _GlossyEnvironmentColor matprev_ambient_color

// Textures.

#define TEXTURE2D(name) Texture2D name
#define TEXTURE2D_X(name) Texture2D name
#define TEXTURE2D_FLOAT(name) Texture2D name
#define TEXTURE2D_HALF(name) Texture2D name
#define TEXTURE2D_X_FLOAT(name) Texture2D name
#define TEXTURECUBE(name) TextureCube name
#define SAMPLER(name) SamplerState name
#define TEXTURE2D_PARAM(name, state) Texture2D name, SamplerState state
#define TEXTURECUBE_PARAM(name, state) TextureCube name, SamplerState state
#define TEXTURE2D_ARGS(name, state) name, state
#define TEXTURECUBE_ARGS(name, state) name, state
#define SAMPLE_TEXTURE2D(name, state, uv) name.Sample((SamplerState)0, uv)
#define SAMPLE_TEXTURE2D_X(name, state, uv) SAMPLE_TEXTURE2D(name, state, uv)
#define SAMPLE_TEXTURE2D_BIAS(name, state, uv, bias) SAMPLE_TEXTURE2D(name, state, uv)
#define SAMPLE_TEXTURE2D_GRAD(name, state, uv, dx, dy) SAMPLE_TEXTURE2D(name, state, uv)
#define SAMPLE_TEXTURE2D_LOD(name, state, uv, level) name.SampleLevel((SamplerState)0, uv, level)
#define SAMPLE_TEXTURECUBE(name, state, to) name.Sample((SamplerState)0, to)
#define SAMPLE_TEXTURECUBE_LOD(name, state, to, level) name.SampleLevel((SamplerState)0, to, level)
#undef SAMPLE_DEPTH_TEXTURE
#define SAMPLE_DEPTH_TEXTURE(name, state, uv) SAMPLE_TEXTURE2D(name, state, uv).r

#define UnitySamplerState SamplerState
struct UnityTexture2D {
    Texture2D tex;
    SamplerState samplerstate;
    float4 texelSize;
    float4 scaleTranslate;
    float4 Sample(SamplerState state, float2 uv) { return tex2D(tex, uv); }
    float4 SampleLevel(SamplerState state, float2 uv, float level) { return tex2Dlod(tex, float4(uv, 0, level)); }
    float2 GetTransformedUV(float2 uv) { return uv * scaleTranslate.xy + scaleTranslate.zw; }
};
struct UnityTextureCube {
    TextureCube tex;
    SamplerState samplerstate;
    float4 Sample(SamplerState state, float3 to) { return texCUBE(tex, to); }
    float4 SampleLevel(SamplerState state, float3 to, float level) { return texCUBElod(tex, float4(to, level)); }
};
UnityTexture2D matprev_bundle(Texture2D map, float4 size, float4 transform) {
    UnityTexture2D bundle;
    bundle.tex = map;
    bundle.texelSize = size;
    bundle.scaleTranslate = transform;
    return bundle;
}
UnityTextureCube UnityBuildTextureCubeStruct(TextureCube map) {
    UnityTextureCube bundle;
    bundle.tex = map;
    return bundle;
}
#define UnityBuildTexture2DStruct(name) matprev_bundle(name, name##_TexelSize, name##_ST)
#define UnityBuildTexture2DStructNoScale(name) matprev_bundle(name, name##_TexelSize, float4(1, 1, 0, 0))
float4 matprev_tex2D(UnityTexture2D map, float2 uv) { return tex2D(map.tex, uv); }

TEXTURE2D(_BaseMap);
TEXTURE2D(_BumpMap);
TEXTURE2D(_EmissionMap);
TEXTURE2D(_CameraOpaqueTexture);
SAMPLER(sampler_BaseMap);
SAMPLER(sampler_BumpMap);
SAMPLER(sampler_EmissionMap);

float3 SampleSceneColor(float2 uv) { return tex2D(_CameraOpaqueTexture, uv).rgb; }
float SampleSceneDepth(float2 uv) { return 1; }
float LinearEyeDepth(float z, float4 parameters) { return LinearEyeDepth(z); }
float Linear01Depth(float z, float4 parameters) { return Linear01Depth(z); }

// Arithmetic and colour.

#define Sq(x) ((x) * (x))
#define PositivePow(base, power) pow(abs(base), power)
#define Max3(a, b, c) max(max(a, b), c)
#define Min3(a, b, c) min(min(a, b), c)
#define UnpackNormalScale UnpackScaleNormal
#define SRGBToLinear GammaToLinearSpace
#define FastSRGBToLinear GammaToLinearSpace
#define LinearToSRGB LinearToGammaSpace
#define FastLinearToSRGB LinearToGammaSpace
#define Luminance LinearRgbToLuminance
#define DirectBDRF DirectBRDF
#define BlendNormal BlendNormals
#define DecodeHDREnvironment DecodeHDR
float3 SafeNormalize(float3 v) { return normalize(v); }
float3 NormalizeNormalPerVertex(float3 n) { return normalize(n); }
float3 NormalizeNormalPerPixel(float3 n) { return normalize(n); }
float PerceptualSmoothnessToPerceptualRoughness(float smoothness) { return 1 - smoothness; }

// Not the engine's integer hash, which floats cannot hold.
float GenerateHashedRandomFloat(uint2 seed) { return frac(sin(dot(seed, float2(12.9898, 78.233))) * 43758.5453); }

// Barre-Brisebois and Hill 2012.
float3 BlendNormalRNM(float3 base, float3 detail) {
    float3 t = base + float3(0, 0, 1), u = detail * float3(-1, -1, 1);
    return t * dot(t, u) / t.z - u;
}

float3 HsvToRgb(float3 c) { return c.z * lerp(1, saturate(abs(frac(c.x + float3(3, 2, 1) / 3) * 6 - 3) - 1), c.y); }
float3 RgbToHsv(float3 c) {
    float high = Max3(c.r, c.g, c.b), range = high - Min3(c.r, c.g, c.b), scale = 1 / (range + 1e-10);
    float hue = high == c.r ? (c.g - c.b) * scale : high == c.g ? (c.b - c.r) * scale + 2 : (c.r - c.g) * scale + 4;
    return float3(frac(hue / 6), range / (high + 1e-10), high);
}

// Spaces.

#define GetObjectToWorldMatrix() UNITY_MATRIX_M
#define GetWorldToObjectMatrix() UNITY_MATRIX_I_M
#define GetWorldToViewMatrix() UNITY_MATRIX_V
#define GetViewToWorldMatrix() UNITY_MATRIX_I_V
#define GetWorldToHClipMatrix() UNITY_MATRIX_VP
#define GetViewToHClipMatrix() UNITY_MATRIX_P
#define GetOddNegativeScale() unity_WorldTransformParams.w
#define GetCameraPositionWS() _WorldSpaceCameraPos
#define GetCurrentViewPosition() _WorldSpaceCameraPos
#define GetViewForwardDir() (-unity_MatrixV[2].xyz)
#define GetAbsolutePositionWS(p) (p)
#define GetCameraRelativePositionWS(p) (p)
#define GetScaledScreenParams() _ScreenParams
#define TransformObjectToWorld matprev_world_position
#define TransformObjectToHClip UnityObjectToClipPos
#define TransformWorldToHClip UnityWorldToClipPos
#define TransformWViewToHClip UnityViewToClipPos
#define TransformWorldToView UnityWorldToViewPos
#define GetWorldSpaceViewDir UnityWorldSpaceViewDir
float3 matprev_unit_if(bool unit, float3 v) { return unit ? normalize(v) : v; }
float3 TransformWorldToObject(float3 p) { return mul(UNITY_MATRIX_I_M, float4(p, 1)).xyz; }
float3 TransformViewToWorld(float3 p) { return mul(UNITY_MATRIX_I_V, float4(p, 1)).xyz; }
float3 TransformObjectToWorldDir(float3 d, bool unit = true) { return matprev_unit_if(unit, mul((float3x3)UNITY_MATRIX_M, d)); }
float3 TransformWorldToObjectDir(float3 d, bool unit = true) { return matprev_unit_if(unit, mul((float3x3)UNITY_MATRIX_I_M, d)); }
float3 TransformWorldToViewDir(float3 d, bool unit = false) { return matprev_unit_if(unit, mul((float3x3)UNITY_MATRIX_V, d)); }
float3 TransformWorldToHClipDir(float3 d, bool unit = false) { return matprev_unit_if(unit, mul((float3x3)UNITY_MATRIX_VP, d)); }
float3 TransformObjectToWorldNormal(float3 n, bool unit = true) { return matprev_unit_if(unit, mul(n, (float3x3)UNITY_MATRIX_I_M)); }
float3 TransformWorldToObjectNormal(float3 n, bool unit = true) { return matprev_unit_if(unit, mul(n, (float3x3)UNITY_MATRIX_M)); }
float3 TransformTangentToWorld(float3 d, float3x3 axes, bool unit = false) { return matprev_unit_if(unit, mul(d, axes)); }
float3 TransformWorldToTangent(float3 d, float3x3 axes, bool unit = true) { return matprev_unit_if(unit, mul(axes, d)); }
float3x3 CreateTangentToWorld(float3 n, float3 t, float flip) { return float3x3(t, cross(n, t) * flip * GetOddNegativeScale(), n); }
float3 GetWorldSpaceNormalizeViewDir(float3 p) { return normalize(_WorldSpaceCameraPos - p); }
float2 GetNormalizedScreenSpaceUV(float2 pixel) { return pixel / _ScreenParams.xy; }

struct VertexPositionInputs {
    float3 positionWS;
    float3 positionVS;
    float4 positionCS;
    float4 positionNDC;
};
struct VertexNormalInputs {
    float3 tangentWS;
    float3 bitangentWS;
    float3 normalWS;
};

VertexPositionInputs GetVertexPositionInputs(float3 p) {
    VertexPositionInputs each = {matprev_world_position(p), UnityObjectToViewPos(p), UnityObjectToClipPos(p),
                                 ComputeScreenPos(UnityObjectToClipPos(p))};
    return each;
}
VertexNormalInputs GetVertexNormalInputs(float3 normal, float4 tangent = float4(1, 0, 0, 1)) {
    float3x3 axes = CreateTangentToWorld(UnityObjectToWorldNormal(normal), UnityObjectToWorldDir(tangent.xyz), tangent.w);
    VertexNormalInputs each = {axes[0], axes[1], axes[2]};
    return each;
}

// Lights. There is no fog, lightmap or screen-space occlusion.

struct Light {
    float3 direction;
    float3 color;
    float distanceAttenuation;
    float shadowAttenuation;
    uint layerMask;
};
struct InputData {
    float3 positionWS;
    float4 positionCS;
    float3 normalWS;
    float3 viewDirectionWS;
    float4 shadowCoord;
    float fogCoord;
    float3 vertexLighting;
    float3 bakedGI;
    float2 normalizedScreenSpaceUV;
    float4 shadowMask;
    float3x3 tangentToWorld;
};
struct AmbientOcclusionFactor {
    float indirectAmbientOcclusion;
    float directAmbientOcclusion;
};

Light GetMainLight(float4 shadow_coordinates, float3 p = float3(0, 0, 0), float4 mask = float4(1, 1, 1, 1)) {
    Light light = {_WorldSpaceLightPos0.xyz, _LightColor0.rgb, 1, matprev_atten, 1};
    return light;
}
Light GetMainLight() {
    Light light = {_WorldSpaceLightPos0.xyz, _LightColor0.rgb, 1, 1, 1};
    return light;
}
int GetAdditionalLightsCount() { return 0; }
Light GetAdditionalLight(uint index, float3 p, float4 mask = float4(1, 1, 1, 1)) { return (Light)0; }
AmbientOcclusionFactor GetScreenSpaceAmbientOcclusion(float2 uv) { return (AmbientOcclusionFactor)1; }

#define LIGHT_LOOP_BEGIN(count) for (uint lightIndex = 0; lightIndex < count; ++lightIndex) {
#define LIGHT_LOOP_END }
#define TransformWorldToShadowCoord(p) float4(p, 1)
#define GetShadowCoord(vertex) float4(vertex.positionWS, 1)
#define MainLightRealtimeShadow(at) matprev_atten
#define MainLightShadow(at, p, mask, channels) matprev_atten
#define ShadowSamplingData float
#define GetMainLightShadowSamplingData() 0.0
#define GetMainLightShadowStrength() 1.0
#define GetMainLightShadowParams() float4(1, 0, 0, 0)
#define SampleShadowmap(a, b, c, d, e) matprev_atten
#define SampleScreenSpaceShadowmap(at) matprev_atten
#define unity_LightData float4(0, 0, 1, 0)
#define VertexLighting(p, n) float3(0, 0, 0)
#define MixRealtimeAndBakedGI(light, n, baked)
#define ComputeFogFactor(z) 0.0
#define InitializeInputDataFog(p, factor) 0.0
#define MixFog(color, factor) (color)
#define MixFogColor(color, fog, factor) (color)
#define DECLARE_LIGHTMAP_OR_SH(lightmap, sh, index) float3 sh : TEXCOORD##index
#define OUTPUT_LIGHTMAP_UV(uv, transform, result)
#define OUTPUT_SH(n, result) result.xyz = 0
#define SAMPLE_GI(lightmap, sh, n) SampleSH(n)
#define SAMPLE_SHADOWMASK(uv) float4(1, 1, 1, 1)
#define SampleSHVertex(n) float3(0, 0, 0)
#define SampleSHPixel(sh, n) SampleSH(n)
float3 SampleSH(float3 n) { return ShadeSH9(float4(n, 1)); }
float3 SampleSH9(float4 coefficients[7], float3 n) { return SampleSH(n); }

// Surfaces.

struct SurfaceData {
    float3 albedo;
    float3 specular;
    float metallic;
    float smoothness;
    float3 normalTS;
    float3 emission;
    float occlusion;
    float alpha;
    float clearCoatMask;
    float clearCoatSmoothness;
};
struct BRDFData {
    float3 albedo;
    float3 diffuse;
    float3 specular;
    float reflectivity;
    float perceptualRoughness;
    float roughness;
    float roughness2;
    float grazingTerm;
    float normalizationTerm;
    float roughness2MinusOne;
};

void AlphaDiscard(float alpha, float cutoff) {
#ifdef _ALPHATEST_ON
    clip(alpha - cutoff);
#endif
}
float Alpha(float alpha, float4 color, float cutoff) {
#if defined(_SMOOTHNESS_TEXTURE_ALBEDO_CHANNEL_A) || defined(_GLOSSINESS_FROM_BASE_ALPHA)
    alpha = 1;
#endif
    AlphaDiscard(alpha * color.a, cutoff);
    return alpha * color.a;
}
float OutputAlpha(float alpha, bool transparent) { return transparent ? alpha : 1; }
float4 SampleAlbedoAlpha(float2 uv, TEXTURE2D_PARAM(map, state)) { return tex2D(map, uv); }
float3 SampleNormal(float2 uv, TEXTURE2D_PARAM(map, state), float scale = 1) {
#ifndef _NORMALMAP
    scale = 0;
#endif
    return UnpackScaleNormal(tex2D(map, uv), scale);
}
float3 SampleEmission(float2 uv, float3 color, TEXTURE2D_PARAM(map, state)) {
#ifndef _EMISSION
    color = 0;
#endif
    return tex2D(map, uv).rgb * color;
}

void InitializeBRDFData(float3 albedo, float metallic, float3 specular, float smoothness, float alpha, out BRDFData data) {
    float unreflected;
#ifdef _SPECULAR_SETUP
    float3 diffuse = EnergyConservationBetweenDiffuseAndSpecular(albedo, specular, unreflected);
#else
    float3 diffuse = DiffuseAndSpecularFromMetallic(albedo, metallic, specular, unreflected);
#endif
    float width = max(SmoothnessToRoughness(smoothness), 0.0078125);
    BRDFData each = {albedo, diffuse, specular, 1 - unreflected, 1 - smoothness, width, width * width,
                     saturate(smoothness + 1 - unreflected), 4 * width + 2, width * width - 1};
    data = each;
}
void InitializeBRDFData(SurfaceData s, out BRDFData data) {
    InitializeBRDFData(s.albedo, s.metallic, s.specular, s.smoothness, s.alpha, data);
}

// Zioma 2015: GGX with one fitted term for visibility and Fresnel.
float DirectBRDFSpecular(BRDFData data, float3 n, float3 l, float3 v) {
    float3 h = normalize(l + v);
    float d = Sq(DotClamped(n, h)) * data.roughness2MinusOne + 1.00001;
    return data.roughness2 / (d * d * max(0.1, Sq(DotClamped(l, h))) * data.normalizationTerm);
}
float3 DirectBRDF(BRDFData data, float3 n, float3 l, float3 v) {
    return data.diffuse + data.specular * DirectBRDFSpecular(data, n, l, v);
}
float3 LightingLambert(float3 color, float3 l, float3 n) { return color * DotClamped(n, l); }
float3 LightingSpecular(float3 color, float3 l, float3 n, float3 v, float4 specular, float power) {
    return color * specular.rgb * pow(DotClamped(n, normalize(l + v)), power);
}
float3 LightingPhysicallyBased(BRDFData data, Light light, float3 n, float3 v) {
    return DirectBRDF(data, n, light.direction, v) * LightingLambert(light.color, light.direction, n) *
           light.distanceAttenuation * light.shadowAttenuation;
}
float3 GlossyEnvironmentReflection(float3 direction, float roughness, float occlusion) {
    return texCUBElod(unity_SpecCube0, float4(direction, PerceptualRoughnessToMipmapLevel(roughness))).rgb * occlusion * matprev_ambient;
}
float3 GlossyEnvironmentReflection(float3 direction, float3 p, float roughness, float occlusion, float2 uv = float2(0, 0)) {
    return GlossyEnvironmentReflection(direction, roughness, occlusion);
}
float3 GlobalIllumination(BRDFData data, float3 baked, float occlusion, float3 n, float3 v) {
    float3 mirrored = lerp(data.specular, data.grazingTerm, Pow4(1 - DotClamped(n, v))) / (data.roughness2 + 1);
    return (baked * data.diffuse + GlossyEnvironmentReflection(reflect(-v, n), data.perceptualRoughness, 1) * mirrored) * occlusion;
}

float4 UniversalFragmentPBR(InputData at, float3 albedo, float metallic, float3 specular, float smoothness,
                            float occlusion, float3 emission, float alpha) {
    BRDFData data;
    InitializeBRDFData(albedo, metallic, specular, smoothness, alpha, data);
    return float4(GlobalIllumination(data, at.bakedGI, occlusion, at.normalWS, at.viewDirectionWS) + emission +
                  LightingPhysicallyBased(data, GetMainLight(at.shadowCoord), at.normalWS, at.viewDirectionWS), alpha);
}
float4 UniversalFragmentPBR(InputData at, SurfaceData s) {
    return UniversalFragmentPBR(at, s.albedo, s.metallic, s.specular, s.smoothness, s.occlusion, s.emission, s.alpha);
}
float4 UniversalFragmentBlinnPhong(InputData at, float3 diffuse, float4 specular, float power, float3 emission, float alpha) {
    float3 light = _LightColor0.rgb * matprev_atten, l = _WorldSpaceLightPos0.xyz;
#if defined(_SPECGLOSSMAP) || defined(_SPECULAR_COLOR)
    emission += LightingSpecular(light, l, at.normalWS, at.viewDirectionWS, specular, power);
#endif
    return float4(diffuse * (at.bakedGI + LightingLambert(light, l, at.normalWS)) + emission, alpha);
}
float4 UniversalFragmentBlinnPhong(InputData at, SurfaceData s) {
    return UniversalFragmentBlinnPhong(at, s.albedo, float4(s.specular, 1), exp2(10 * s.smoothness + 1), s.emission, s.alpha);
}

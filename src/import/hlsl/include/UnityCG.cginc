// Stand-in for UnityCG.cginc and UnityStandardUtils.cginc, written from their documented behaviour.

#define UNITY_CG_INCLUDED
#define UNITY_PI 3.14159265359
#define UNITY_TWO_PI 6.28318530718
#define UNITY_FOUR_PI 12.56637061436
#define UNITY_HALF_PI 1.57079632679
#define UNITY_INV_PI 0.31830988618
#define UNITY_INV_TWO_PI 0.15915494309
#define UNITY_INV_FOUR_PI 0.07957747155
#define UNITY_SHOULD_SAMPLE_SH 1

#ifdef UNITY_COLORSPACE_GAMMA
#define unity_ColorSpaceGrey float4(0.5, 0.5, 0.5, 0.5)
#define unity_ColorSpaceDouble float4(2, 2, 2, 2)
#define unity_ColorSpaceDielectricSpec float4(0.220916301, 0.220916301, 0.220916301, 0.779083699)
#define unity_ColorSpaceLuminance float4(0.22, 0.707, 0.071, 0)
bool IsGammaSpace() { return true; }
#else
#define unity_ColorSpaceGrey float4(0.214041144, 0.214041144, 0.214041144, 0.5)
#define unity_ColorSpaceDouble float4(4.5947938, 4.5947938, 4.5947938, 2)
#define unity_ColorSpaceDielectricSpec float4(0.04, 0.04, 0.04, 0.96)
#define unity_ColorSpaceLuminance float4(0.0396819152, 0.45802179, 0.00609653955, 1)
bool IsGammaSpace() { return false; }
#endif

struct appdata_base {
    float4 vertex : POSITION;
    float3 normal : NORMAL;
    float4 texcoord : TEXCOORD0;
};
struct appdata_tan {
    float4 vertex : POSITION;
    float4 tangent : TANGENT;
    float3 normal : NORMAL;
    float4 texcoord : TEXCOORD0;
};
struct appdata_full {
    float4 vertex : POSITION;
    float4 tangent : TANGENT;
    float3 normal : NORMAL;
    float4 texcoord : TEXCOORD0;
    float4 texcoord1 : TEXCOORD1;
    float4 texcoord2 : TEXCOORD2;
    float4 texcoord3 : TEXCOORD3;
    float4 color : COLOR;
};
struct appdata_img {
    float4 vertex : POSITION;
    float2 texcoord : TEXCOORD0;
};
struct v2f_img {
    float4 pos : SV_POSITION;
    float2 uv : TEXCOORD0;
};

// Spaces.

float3 UnityObjectToWorldDir(float3 d) { return normalize(mul((float3x3)unity_ObjectToWorld, d)); }
float3 UnityWorldToObjectDir(float3 d) { return normalize(mul((float3x3)unity_WorldToObject, d)); }
float3 UnityObjectToWorldNormal(float3 n) { return normalize(mul(n, (float3x3)unity_WorldToObject)); }
float3 matprev_world_position(float3 p) { return mul(unity_ObjectToWorld, float4(p, 1)).xyz; }
float4 UnityWorldToClipPos(float3 p) { return mul(UNITY_MATRIX_VP, float4(p, 1)); }
float4 UnityViewToClipPos(float3 p) { return mul(UNITY_MATRIX_P, float4(p, 1)); }
float3 UnityWorldToViewPos(float3 p) { return mul(UNITY_MATRIX_V, float4(p, 1)).xyz; }
float3 UnityObjectToViewPos(float3 p) { return UnityWorldToViewPos(matprev_world_position(p)); }
float4 UnityObjectToClipPos(float3 p) { return UnityWorldToClipPos(matprev_world_position(p)); }
float2 TransformViewToProjection(float2 v) { return mul((float2x2)UNITY_MATRIX_P, v); }
float3 TransformViewToProjection(float3 v) { return mul((float3x3)UNITY_MATRIX_P, v); }

// Every light is presented as a directional one. These directions are not normalised.
float3 UnityWorldSpaceLightDir(float3 p) { return _WorldSpaceLightPos0.xyz; }
float3 WorldSpaceLightDir(float4 p) { return _WorldSpaceLightPos0.xyz; }
float3 ObjSpaceLightDir(float4 p) { return mul(unity_WorldToObject, _WorldSpaceLightPos0).xyz; }
float3 UnityWorldSpaceViewDir(float3 p) { return _WorldSpaceCameraPos - p; }
float3 WorldSpaceViewDir(float4 p) { return _WorldSpaceCameraPos - mul(unity_ObjectToWorld, p).xyz; }
float3 ObjSpaceViewDir(float4 p) {
    return mul(unity_WorldToObject, float4(_WorldSpaceCameraPos, 1)).xyz - p.xyz;
}

float4 ComputeScreenPos(float4 at) { return float4((at.xy + at.w) * 0.5, at.zw); }
float4 ComputeNonStereoScreenPos(float4 at) { return ComputeScreenPos(at); }
float4 ComputeGrabScreenPos(float4 at) { return ComputeScreenPos(at); }
float4 UnityPixelSnap(float4 at) { return at; }
float Linear01Depth(float z) { return 1 / (_ZBufferParams.x * z + _ZBufferParams.y); }
float LinearEyeDepth(float z) { return 1 / (_ZBufferParams.z * z + _ZBufferParams.w); }

v2f_img vert_img(appdata_img v) {
    v2f_img o;
    o.pos = UnityObjectToClipPos(v.vertex);
    o.uv = v.texcoord;
    return o;
}

float2 MultiplyUV(float4x4 transform, float2 uv) { return mul(transform, float4(uv, 0, 0)).xy; }

#define UNITY_MATRIX_TEXTURE0 float4x4(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1)
#define SCALED_NORMAL v.normal
#define TRANSFORM_TEX(uv, map) ((uv).xy * map##_ST.xy + map##_ST.zw)
#define TRANSFORM_UV(index) v.texcoord.xy
#define COMPUTE_EYEDEPTH(o) o = -UnityObjectToViewPos(v.vertex).z
#define COMPUTE_DEPTH_01 (-UnityObjectToViewPos(v.vertex).z * _ProjectionParams.w)
#define COMPUTE_VIEW_NORMAL normalize(mul((float3x3)UNITY_MATRIX_IT_MV, v.normal))
#define TANGENT_SPACE_ROTATION \
    float3 binormal = cross(normalize(v.normal.xyz), normalize(v.tangent.xyz)) * v.tangent.w; \
    float3x3 rotation = float3x3(v.tangent.xyz, binormal, v.normal.xyz)

#define UNITY_FOG_COORDS(index)
#define UNITY_TRANSFER_FOG(o, position)
#define UNITY_APPLY_FOG(coordinate, color)
#define UNITY_APPLY_FOG_COLOR(coordinate, color, fog)
#define UNITY_Z_0_FAR_FROM_CLIPSPACE(z) (z)
#define UnityStereoTransformScreenSpaceTex(uv) (uv)
#define UNITY_APPLY_DITHER_CROSSFADE(pixel)
#define UNITY_OPAQUE_ALPHA(alpha) alpha = 1

// Nothing is tessellated, but a surface shader holds its function for that.
#define UnityDistanceBasedTess(a, b, c, near, far, factor) float4(1, 1, 1, 1)
#define UnityEdgeLengthBasedTess(a, b, c, length) float4(1, 1, 1, 1)
#define UnityEdgeLengthBasedTessCull(a, b, c, length, displacement) float4(1, 1, 1, 1)

// Shadow caster passes never run, but shared code may hold their functions.
#define V2F_SHADOW_CASTER float4 pos : SV_POSITION
#define TRANSFER_SHADOW_CASTER(o) o.pos = UnityObjectToClipPos(v.vertex);
#define TRANSFER_SHADOW_CASTER_NORMALOFFSET(o) TRANSFER_SHADOW_CASTER(o)
#define SHADOW_CASTER_FRAGMENT(i) return 0;

// Colour.

float Luminance(float3 c) { return dot(c, unity_ColorSpaceLuminance.rgb); }
float LinearRgbToLuminance(float3 c) { return dot(c, float3(0.2126729, 0.7151522, 0.072175)); }
float3 GammaToLinearSpace(float3 c) { return c <= 0.04045 ? c / 12.92 : pow((c + 0.055) / 1.055, 2.4); }
float3 LinearToGammaSpace(float3 c) {
    return c <= 0.0031308 ? max(c, 0) * 12.92 : 1.055 * pow(c, 1 / 2.4) - 0.055;
}
float GammaToLinearSpaceExact(float c) { return GammaToLinearSpace(c).x; }
float LinearToGammaSpaceExact(float c) { return LinearToGammaSpace(c).x; }
float DecodeFloatRG(float2 parts) { return dot(parts, float2(1, 1 / 255.0)); }
float DecodeFloatRGBA(float4 parts) { return dot(parts, float4(1, 1 / 255.0, 1 / 65025.0, 1 / 16581375.0)); }
float3 DecodeViewNormalStereo(float4 texel) {
    float2 at = (texel.xy * 2 - 1) * 1.7777;
    return float3(at, 1) * 2 / (dot(at, at) + 1) - float3(0, 0, 1);
}
void DecodeDepthNormal(float4 texel, out float depth, out float3 normal) {
    depth = DecodeFloatRG(texel.zw);
    normal = DecodeViewNormalStereo(texel);
}
float3 DecodeLightmap(float4 texel) { return texel.rgb; }
float3 DecodeHDR(float4 data, float4 instructions) { return data.rgb; }

// Without a direction, only the constant term is left, which is the mean.
float3 ShadeSH9(float4 normal) {
    if (matprev_host_varies(normal.xyz) != 0 || any(normal.xyz)) return matprev_irradiance(normalize(normal.xyz));
    return float3(unity_SHAr.w, unity_SHAg.w, unity_SHAb.w);
}
float3 ShadeSHPerVertex(float3 normal, float3 ambient) { return ambient; }
float3 ShadeSHPerPixel(float3 normal, float3 ambient, float3 p) { return ambient + matprev_irradiance(normal); }
float3 Shade4PointLights(float4 x, float4 y, float4 z, float3 color0, float3 color1, float3 color2,
                         float3 color3, float4 falloff, float3 p, float3 normal) {
    return 0;
}
float3 ShadeVertexLights(float4 p, float3 normal) {
    float3 n = UnityObjectToWorldNormal(normal);
    return matprev_irradiance(n) + _LightColor0.rgb * max(0, dot(n, _WorldSpaceLightPos0.xyz));
}
float3 ShadeVertexLightsFull(float4 p, float3 normal, int count, bool spots) { return ShadeVertexLights(p, normal); }

// A normal map has y in green, and x in red or alpha; the other of those is 1, or x too.

float3 UnpackScaleNormal(float4 texel, float scale) {
    float2 slope = (float2(min(texel.x, texel.w), texel.y) * 2 - 1) * scale;
    return float3(slope, sqrt(1 - saturate(dot(slope, slope))));
}
float3 UnpackNormalWithScale(float4 texel, float scale) { return UnpackScaleNormal(texel, scale); }
float3 UnpackNormal(float4 texel) { return UnpackScaleNormal(texel, 1); }
float3 UnpackNormalDXT5nm(float4 texel) { return UnpackScaleNormal(texel.wyyw, 1); }
float3 UnpackNormalmapRGorAG(float4 texel, float scale = 1) { return UnpackScaleNormal(texel, scale); }
float3 BlendNormals(float3 a, float3 b) { return normalize(float3(a.xy + b.xy, a.z * b.z)); }

float2 ParallaxOffset(float height, float scale, float3 toward_eye) {
    float3 v = normalize(toward_eye);
    return (height - 0.5) * scale * v.xy / (v.z + 0.42);
}
float2 ParallaxOffset1Step(float height, float scale, float3 toward_eye) {
    return ParallaxOffset(height, scale, toward_eye);
}

float LerpOneTo(float value, float t) { return lerp(1, value, t); }
float3 LerpWhiteTo(float3 color, float t) { return lerp(float3(1, 1, 1), color, t); }
float3 Unity_SafeNormalize(float3 v) { return v * rsqrt(max(0.001, dot(v, v))); }
float3 BoxProjectedCubemapDirection(float3 d, float3 p, float4 center, float4 low, float4 high) { return d; }

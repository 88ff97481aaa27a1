// Stand-in for the types and texture functions that Unity gives every shader.
// The renderer carries out the functions named matprev_host_*; their bodies never run.

#define SHADER_API_D3D11 1
#define SHADER_API_DESKTOP 1
#define SHADER_TARGET 50
#define UNITY_COMPILER_HLSL 1
#define UNITY_VERSION 201940

#define fixed float
#define fixed2 float2
#define fixed3 float3
#define fixed4 float4
#define fixed2x2 float2x2
#define fixed3x3 float3x3
#define fixed4x4 float4x4

#define UNITY_BRANCH
#define UNITY_FLATTEN
#define UNITY_LOOP
#define UNITY_UNROLL
#define UNITY_FASTOPT
#define UNITY_VPOS_TYPE float4
#define UNITY_POSITION(name) float4 name : SV_POSITION
#define UNITY_INITIALIZE_OUTPUT(type, name) name = (type)0;
#define UNITY_PROJ_COORD(a) a
#define UNITY_ATTEN_CHANNEL r
#define UNITY_NEAR_CLIP_VALUE (-1.0)
#define CBUFFER_START(name)
#define CBUFFER_END

// One object is drawn at a time, for one eye.
#define UNITY_VERTEX_INPUT_INSTANCE_ID
#define UNITY_VERTEX_OUTPUT_STEREO
#define UNITY_SETUP_INSTANCE_ID(input)
#define UNITY_TRANSFER_INSTANCE_ID(input, output)
#define UNITY_INITIALIZE_VERTEX_OUTPUT_STEREO(output)
#define UNITY_SETUP_STEREO_EYE_INDEX_POST_VERTEX(input)
#define UNITY_INSTANCING_BUFFER_START(name)
#define UNITY_INSTANCING_BUFFER_END(name)
#define UNITY_INSTANCING_CBUFFER_START(name)
#define UNITY_INSTANCING_CBUFFER_END
#define UNITY_DEFINE_INSTANCED_PROP(type, name) type name;
#define UNITY_ACCESS_INSTANCED_PROP(buffer, name) name

// A texture is the number of a property, or -1 for what GrabPass copies. A negative level asks for the
// one that suits the pixel.
float4 matprev_host_texture(float slot, float2 uv, float level) { return 0; }
float4 matprev_host_cube(float slot, float3 direction, float level) { return 0; }
float matprev_host_has(float slot) { return 0; }
float matprev_host_varies(float3 value) { return 0; }
float4 matprev_host_ambient(float3 normal) { return 0; }     // White under path shading.
float4 matprev_host_irradiance(float3 normal) { return 0; }  // Always the environment's.
void matprev_host_bind() {}

float4 matprev_behind(float2 uv);
float4 matprev_cube(float slot, float3 to, float level);
float4 matprev_texture(float slot, float2 uv, float level) {
    if (slot < 0) return matprev_behind(uv);
    return matprev_host_texture(slot, uv, level);
}
#define matprev_has(map) (matprev_host_has(map.slot) != 0)

struct matprev_Sampler { float unused; };
struct matprev_Texture {
    float slot;
    float4 Sample(matprev_Sampler state, float2 uv) { return matprev_texture(slot, uv, -1); }
    float4 SampleLevel(matprev_Sampler state, float2 uv, float level) {
        return matprev_texture(slot, uv, max(level, 0));
    }
};
struct matprev_Cube {
    float slot;
    float4 Sample(matprev_Sampler state, float3 to) { return matprev_cube(slot, to, 0); }
    float4 SampleLevel(matprev_Sampler state, float3 to, float level) {
        return matprev_cube(slot, to, level);
    }
};

#define SamplerState matprev_Sampler
#define sampler matprev_Texture
#define sampler1D matprev_Texture
#define sampler2D matprev_Texture
#define sampler2D_float matprev_Texture
#define sampler2D_half matprev_Texture
#define sampler3D matprev_Texture
#define sampler3D_float matprev_Texture
#define sampler3D_half matprev_Texture
#define Texture2D matprev_Texture
#define samplerCUBE matprev_Cube
#define samplerCUBE_float matprev_Cube
#define samplerCUBE_half matprev_Cube
#define TextureCube matprev_Cube

float4 matprev_tex2D(sampler2D map, float2 uv) { return matprev_texture(map.slot, uv, -1); }
float4 matprev_tex2D(sampler2D map, float2 uv, float2 dx, float2 dy) { return matprev_tex2D(map, uv); }
float4 matprev_tex2Dlod(sampler2D map, float4 at) {
    return matprev_texture(map.slot, at.xy, max(at.w, 0));
}
float4 matprev_tex2Dproj(sampler2D map, float4 at) { return matprev_tex2D(map, at.xy / at.w); }
float4 matprev_tex2Dproj(sampler2D map, float3 at) { return matprev_tex2D(map, at.xy / at.z); }
float4 matprev_texCUBE(samplerCUBE map, float3 to) { return matprev_cube(map.slot, to, 0); }
float4 matprev_texCUBElod(samplerCUBE map, float4 at) { return matprev_cube(map.slot, at.xyz, at.w); }

#define tex1D(map, u) matprev_tex2D(map, float2((float)(u), 0.5))
#define tex2D matprev_tex2D
#define tex2Dbias matprev_tex2D
#define tex2Dgrad matprev_tex2D
#define tex2Dlod matprev_tex2Dlod
#define tex2Dproj matprev_tex2Dproj
#define tex3D matprev_tex2D
#define texCUBE matprev_texCUBE
#define texCUBEbias matprev_texCUBElod
#define texCUBElod matprev_texCUBElod

#define UNITY_DECLARE_TEX2D(name) sampler2D name
#define UNITY_DECLARE_TEX2D_NOSAMPLER(name) sampler2D name
#define UNITY_DECLARE_TEX2D_FLOAT(name) sampler2D name
#define UNITY_DECLARE_SCREENSPACE_TEXTURE(name) sampler2D name
#define UNITY_SAMPLE_SCREENSPACE_TEXTURE(name, uv) tex2D(name, uv)
#define UNITY_SAMPLE_TEX2D_LOD(name, uv, level) tex2Dlod(name, float4(uv, 0, level))
#define UNITY_SAMPLE_TEX2D_SAMPLER_LOD(name, other, uv, level) UNITY_SAMPLE_TEX2D_LOD(name, uv, level)
#define UNITY_DECLARE_DEPTH_TEXTURE(name) sampler2D name
#define UNITY_DECLARE_TEXCUBE(name) samplerCUBE name
#define UNITY_SAMPLE_TEX2D(name, uv) tex2D(name, uv)
#define UNITY_SAMPLE_TEX2D_SAMPLER(name, other, uv) tex2D(name, uv)
#define UNITY_SAMPLE_TEXCUBE(name, to) texCUBE(name, to)
#define UNITY_SAMPLE_TEXCUBE_LOD(name, to, level) texCUBElod(name, float4(to, level))
#define UNITY_SAMPLE_TEXCUBE_SAMPLER_LOD(name, other, to, level) texCUBElod(name, float4(to, level))
#define UNITY_ARGS_TEXCUBE(name) samplerCUBE name
#define UNITY_PASS_TEXCUBE(name) name
#define UNITY_PASS_TEXCUBE_SAMPLER(name, other) name
#define SAMPLE_DEPTH_TEXTURE(name, uv) (tex2D(name, uv).r)
#define SAMPLE_DEPTH_TEXTURE_PROJ(name, at) (tex2Dproj(name, at).r)
#define UNITY_SAMPLE_1CHANNEL(name, uv) tex2D(name, uv).a
#define UNITY_SAMPLE_DEPTH(value) (value).r

// glslang's own versions of these are wrong.
float matprev_zero;
#define fmod(a, b) fmod((a) + matprev_zero, b)
#define ldexp(x, power) ((x) * exp2(power))
float4 matprev_lit(float n_dot_l, float n_dot_h, float power) {
    return float4(1, max(n_dot_l, 0), n_dot_l > 0 ? pow(max(n_dot_h, 0), power) : 0, 1);
}
#define lit(n_dot_l, n_dot_h, power) matprev_lit(n_dot_l, n_dot_h, power)

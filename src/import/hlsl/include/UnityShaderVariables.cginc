// Stand-in for Unity's built-in variables. The renderer sets those that have no value here.

struct matprev_Vertex {
    float3 position;
    float3 normal;
    float4 tangent;
    float2 uv;
    float2 uv2;
    float4 color;
};

matprev_Vertex matprev_point;       // In world space.
matprev_Vertex matprev_corners[3];  // In object space.
bool matprev_faceted;               // The corners are set.
float3 matprev_corner_lit;          // Multiplies the light's colour at each corner.
float matprev_facing;               // 1 on the front and -1 on the back.
float3 matprev_screen;              // Width, height and focal length, in pixels.
float matprev_time;
float matprev_atten;
float matprev_ambient;              // 1, or 0 to leave ambient light out.
bool matprev_base_pass;
float4 matprev_light_buffer;

// What the renderer reads back.
float4 matprev_output;
float3 matprev_normal;
float3 matprev_shift;      // How far the vertex stage moves a vertex, in object space.
float3 matprev_shifts[3];  // The same for each corner.

float4x4 unity_ObjectToWorld, unity_WorldToObject, unity_MatrixV;
float3 _WorldSpaceCameraPos;
float4 _WorldSpaceLightPos0;
float4 _LightColor0;
samplerCUBE unity_SpecCube0, unity_SpecCube1;

float4 _Time = matprev_time * float4(0.05, 1, 2, 3);
float4 _SinTime = sin(matprev_time * float4(0.125, 0.25, 0.5, 1));
float4 _CosTime = cos(matprev_time * float4(0.125, 0.25, 0.5, 1));
float4 unity_DeltaTime = float4(0.02, 50, 0.02, 50);
float4 _ScreenParams = float4(matprev_screen.xy, 1 + 1 / matprev_screen.xy);
float4 unity_OrthoParams = 0;
float4 unity_WorldTransformParams = float4(0, 0, 0, determinant((float3x3)unity_ObjectToWorld) < 0 ? -1 : 1);
float4 unity_Scale = 1;

// A default camera, in OpenGL's conventions: it clips at 0.3 and 1000.
float4 _ProjectionParams = float4(1, 0.3, 1000, 0.001);
float4 _ZBufferParams = float4(1 - 1000 / 0.3, 1000 / 0.3, 0.001 - 1 / 0.3, 1 / 0.3);
float4x4 unity_CameraProjection = float4x4(
    2 * matprev_screen.z / matprev_screen.x, 0, 0, 0,
    0, 2 * matprev_screen.z / matprev_screen.y, 0, 0,
    0, 0, -1000.3 / 999.7, -600 / 999.7,
    0, 0, -1, 0);

// For a vertex stage that gives clip coordinates. Depth comes from w, as z is often biased.
void matprev_measure_shift(float4 moved, float3 position) {
    float4 still = mul(mul(unity_CameraProjection, unity_MatrixV), float4(mul(unity_ObjectToWorld, float4(position, 1)).xyz, 1));
    float3 in_view = (moved - still).xyw / float3(unity_CameraProjection[0].x, unity_CameraProjection[1].y, -1);
    matprev_shift = mul((float3x3)unity_WorldToObject, mul(in_view, (float3x3)unity_MatrixV));
}

float4x4 matprev_view_to_world() {
    float3x3 turn = transpose((float3x3)unity_MatrixV);
    float3 origin = -mul(turn, float3(unity_MatrixV[0].w, unity_MatrixV[1].w, unity_MatrixV[2].w));
    return float4x4(turn[0], origin.x, turn[1], origin.y, turn[2], origin.z, 0, 0, 0, 1);
}

float4x4 unity_CameraInvProjection = float4x4(
    1 / unity_CameraProjection[0].x, 0, 0, 0,
    0, 1 / unity_CameraProjection[1].y, 0, 0,
    0, 0, 0, -1,
    0, 0, -999.7 / 600, 1000.3 / 600);

#define UNITY_MATRIX_I_M unity_WorldToObject
#define UNITY_MATRIX_I_P unity_CameraInvProjection
#define UNITY_MATRIX_I_VP mul(UNITY_MATRIX_I_V, UNITY_MATRIX_I_P)
#define UNITY_MATRIX_M unity_ObjectToWorld
#define UNITY_MATRIX_V unity_MatrixV
#define UNITY_MATRIX_P unity_CameraProjection
#define UNITY_MATRIX_I_V matprev_view_to_world()
#define UNITY_MATRIX_VP mul(unity_CameraProjection, unity_MatrixV)
#define UNITY_MATRIX_MV mul(unity_MatrixV, unity_ObjectToWorld)
#define UNITY_MATRIX_MVP mul(UNITY_MATRIX_VP, unity_ObjectToWorld)
#define UNITY_MATRIX_T_MV transpose(UNITY_MATRIX_MV)
#define UNITY_MATRIX_IT_MV transpose(mul(unity_WorldToObject, UNITY_MATRIX_I_V))
#define unity_MatrixInvV UNITY_MATRIX_I_V
#define unity_MatrixVP UNITY_MATRIX_VP
#define unity_CameraToWorld mul(UNITY_MATRIX_I_V, float4x4(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -1, 0, 0, 0, 0, 1))
#define unity_WorldToCamera mul(float4x4(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -1, 0, 0, 0, 0, 1), unity_MatrixV)
// The names before Unity 5.4.
#define _Object2World unity_ObjectToWorld
#define _World2Object unity_WorldToObject

float3 matprev_irradiance(float3 normal) { return matprev_host_ambient(normal).rgb * matprev_ambient; }

float4 matprev_ambient_color = float4(matprev_irradiance(matprev_point.normal), 1);
#define UNITY_LIGHTMODEL_AMBIENT matprev_ambient_color
float4 unity_AmbientSky = float4(matprev_irradiance(float3(0, 1, 0)), 1);
float4 unity_AmbientEquator = matprev_ambient_color;
float4 unity_AmbientGround = float4(matprev_irradiance(float3(0, -1, 0)), 1);

// The constant and linear terms of ambient light. The quadratic ones are left out.
float4 matprev_harmonics(int channel) {
    float3 ahead, behind;
    for (int axis = 0; axis < 3; ++axis) {
        ahead[axis] = matprev_irradiance(axis == int3(0, 1, 2))[channel];
        behind[axis] = matprev_irradiance(-float3(axis == int3(0, 1, 2)))[channel];
    }
    return float4((ahead - behind) / 2, dot(ahead + behind, 1 / 6.0));
}
#define unity_SHAr matprev_harmonics(0)
#define unity_SHAg matprev_harmonics(1)
#define unity_SHAb matprev_harmonics(2)
float4 unity_SHBr = 0, unity_SHBg = 0, unity_SHBb = 0, unity_SHC = 0, unity_LODFade = float4(1, 1, 0, 0);

// There are no vertex lights, lightmaps, probe boxes or fog.
float4 unity_4LightPosX0 = 0, unity_4LightPosY0 = 0, unity_4LightPosZ0 = 0, unity_4LightAtten0 = 0;
float4 unity_LightColor[8], unity_LightPosition[8], unity_LightAtten[8];
float4 unity_SpecCube0_HDR = float4(1, 1, 0, 0), unity_SpecCube1_HDR = float4(1, 1, 0, 0);
float4 unity_SpecCube0_BoxMin = 1, unity_SpecCube0_BoxMax = 1, unity_SpecCube0_ProbePosition = 0;
float4 unity_SpecCube1_BoxMin = 1, unity_SpecCube1_BoxMax = 1, unity_SpecCube1_ProbePosition = 0;
float4 unity_LightmapST = float4(1, 1, 0, 0), unity_DynamicLightmapST = float4(1, 1, 0, 0);
float4 unity_FogColor = 0, unity_FogParams = 0;

// Where the vertex stage runs when there are no corners.
matprev_Vertex matprev_point_in_object() {
    matprev_Vertex at = matprev_point;
    at.position = mul(unity_WorldToObject, float4(at.position, 1)).xyz;
    at.normal = normalize(mul(at.normal, (float3x3)unity_ObjectToWorld));
    at.tangent = float4(normalize(mul((float3x3)unity_WorldToObject, at.tangent.xyz)),
                        at.tangent.w * unity_WorldTransformParams.w);
    return at;
}

float4 matprev_clip_position() { return mul(UNITY_MATRIX_VP, float4(matprev_point.position, 1)); }

float4 matprev_pixel_position() {
    float4 at = matprev_clip_position();
    return float4((at.xy / at.w * 0.5 + 0.5) * matprev_screen.xy, at.z / at.w * 0.5 + 0.5, at.w);
}

// The environment at a place on the screen.
float4 matprev_behind(float2 uv) {
    float3 seen = float3((uv - 0.5) * matprev_screen.xy, -matprev_screen.z);
    return matprev_host_cube(0, mul(seen, (float3x3)unity_MatrixV), 0);
}

// A reflection probe's level 6 r (1.7 - 0.7 r) is blurred by GGX of the roughness r, as seen head-on
// (Karis 2013). The environment has no such levels, so each sample takes four directions from that
// lobe. The widest is a cosine lobe, which irradiance gives without noise.
float4 matprev_cube(float slot, float3 to, float level) {
    bool is_image = matprev_host_has(slot) != 0;
    if ((is_image && slot != unity_SpecCube0.slot) || level <= 0) return matprev_host_cube(slot, to, max(level, 0));
    float roughness = (1.7 - sqrt(2.89 - 2.8 * saturate(level / 6))) / 1.4, alpha2 = pow(roughness, 4);
    float3 n = normalize(to), across = normalize(cross(n, float3(0.01, 1, 0.02))), up = cross(n, across);
    float2 random = frac(sin(dot(n, float3(129.898, 782.33, 377.19)) + float2(0, 1)) * 4375.85453);
    float4 sum = 0;
    float total = 0;
    for (int i = 0; i < 4; ++i) {
        // Half vectors up to 45 degrees, whose squared tangent is below 1, reflect above the horizon.
        float share = (i + random.x) / 4 / (1 + alpha2), angle = 6.2831853 * (random.y + 0.381966 * i);
        float tan2 = alpha2 * share / (1 - share), weight = (1 - tan2) / (1 + tan2);
        sum += weight * matprev_host_cube(slot, n * (1 - tan2) + (across * cos(angle) + up * sin(angle)) * 2 * sqrt(tan2), 0);
        total += weight;
    }
    return is_image ? sum / total : lerp(sum / total, matprev_host_irradiance(n), smoothstep(0.5, 0.9, roughness));
}

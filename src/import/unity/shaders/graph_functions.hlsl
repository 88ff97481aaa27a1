// What the nodes of graph_nodes.txt call. Spaces are numbered: 0 object, 1 view, 2 world, 3 tangent
// and 4 absolute world.

#include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Lighting.hlsl"

struct GraphGradient {
    float fixed_steps;
    float4 colors[8];  // With the time in w.
    float4 alphas[8];  // With the time in y.
};

float4 graph_pad(float a) { return float4(a, 0, 0, 0); }
float4 graph_pad(float2 a) { return float4(a, 0, 0); }
float4 graph_pad(float3 a) { return float4(a, 0); }
float4 graph_pad(float4 a) { return a; }
float4x4 graph_pad(float4x4 a) { return a; }
float4x4 graph_pad(float3x3 a) { return float4x4(a[0], 0, a[1], 0, a[2], 0, 0, 0, 0, 0); }

float4 graph_color(float4 c) { return IsGammaSpace() ? c : float4(GammaToLinearSpace(c.rgb), c.a); }

matprev_Vertex graph_in_world(appdata_full v) {
    matprev_Vertex at = {matprev_world_position(v.vertex.xyz), UnityObjectToWorldNormal(v.normal),
                         float4(UnityObjectToWorldDir(v.tangent.xyz), v.tangent.w), v.texcoord.xy, v.texcoord1.xy, v.color};
    return at;
}

float3x3 graph_axes() {
    float4 t = matprev_point.tangent;
    return float3x3(t.xyz, cross(matprev_point.normal, t.xyz) * t.w, matprev_point.normal);
}

float3 graph_transform(float4 v, float from, float to) {
    if (from == to) return v.xyz;
    if (from == 0) v = mul(UNITY_MATRIX_M, v);
    if (from == 1) v = mul(UNITY_MATRIX_I_V, v);
    if (from == 3) v.xyz = mul(v.xyz, graph_axes()) + matprev_point.position * v.w;
    if (to == 0) v = mul(UNITY_MATRIX_I_M, v);
    if (to == 1) v = mul(UNITY_MATRIX_V, v);
    return to == 3 ? mul(graph_axes(), v.xyz - matprev_point.position * v.w) : v.xyz;
}
float3 graph_point(float3 p, float from, float to) { return graph_transform(float4(p, 1), from, to); }
float3 graph_direction(float3 d, float from, float to) { return graph_transform(float4(d, 0), from, to); }

float3 graph_position(float space) { return graph_point(matprev_point.position, 2, space); }
float3 graph_axis(int index, float space) {
    if (space == 3) return float3(index == 0, index == 1, index == 2);
    return normalize(graph_direction(graph_axes()[index], 2, space));
}
float3 graph_tangent(float space) { return graph_axis(0, space); }
float3 graph_bitangent(float space) { return graph_axis(1, space); }
float3 graph_normal(float space) { return graph_axis(2, space); }
float3 graph_viewdirection(float space) {
    return normalize(graph_direction(_WorldSpaceCameraPos - matprev_point.position, 2, space));
}
float4 graph_uv(float channel) { return float4(channel == 0 ? matprev_point.uv : matprev_point.uv2, 0, 1); }

// The modes are default, raw, centred, tiled and pixel.
float4 graph_screen_position(float mode) {
    float4 raw = ComputeScreenPos(matprev_clip_position());
    float2 at = raw.xy / raw.w;
    if (mode == 2 || mode == 3) at = at * 2 - 1;
    if (mode == 3) at = frac(at * float2(_ScreenParams.x / _ScreenParams.y, 1));
    if (mode == 4) at *= _ScreenParams.xy;
    return mode == 1 ? raw : float4(at, 0, 0);
}

float4 graph_texel(float4 texel, float is_normal, float in_object_space) {
    if (is_normal == 0) return texel;
    return float4(in_object_space != 0 ? texel.rgb * 2 - 1 : UnpackNormal(texel), texel.a);
}

float4 graph_triplanar(UnityTexture2D map, float3 at, float3 n, float sharpness, float is_normal) {
    float3 weights = pow(abs(n), sharpness);
    weights /= weights.x + weights.y + weights.z;
    float4 x = tex2D(map.tex, at.zy), y = tex2D(map.tex, at.xz), z = tex2D(map.tex, at.xy);
    if (is_normal == 0) return x * weights.x + y * weights.y + z * weights.z;
    // Golus 2017, the whiteout blend.
    float3 a = UnpackNormal(x), b = UnpackNormal(y), c = UnpackNormal(z);
    float3 sum = float3(a.z * n.x, a.yx + n.yz) * weights.x + float3(b.x + n.x, b.z * n.y, b.y + n.z) * weights.y +
                 float3(c.xy + n.xy, c.z * n.z) * weights.z;
    return float4(graph_direction(normalize(sum), 2, 3), 1);
}

float graph_ramp(float from, float to, float time, float fixed_steps) {
    float share = saturate((time - from) / max(to - from, 1e-6));
    return fixed_steps == 1 ? step(0.01, share) : share;
}

float4 graph_gradient(GraphGradient keys, float time) {
    float4 c = float4(keys.colors[0].rgb, keys.alphas[0].x);
    for (int i = 1; i < 8; ++i) {
        c.rgb = lerp(c.rgb, keys.colors[i].rgb, graph_ramp(keys.colors[i - 1].w, keys.colors[i].w, time, keys.fixed_steps));
        c.a = lerp(c.a, keys.alphas[i].x, graph_ramp(keys.alphas[i - 1].y, keys.alphas[i].y, time, keys.fixed_steps));
    }
    return graph_color(c);
}

// In the order of the Blend node's menu.
float4 graph_blend(float4 a, float4 b, int mode) {
    float4 multiplied = 2 * a * b, screened = 1 - 2 * (1 - a) * (1 - b);
    float4 each[22] = {
        1 - (1 - b) / (a + 1e-12), min(a, b), abs(b - a), a / (1 - clamp(b, 1e-6, 1 - 1e-6)), a / (b + 1e-12),
        a + b - multiplied, b <= 0.5 ? multiplied : screened, step(1 - a, b), max(a, b), a + b - 1, a + b,
        b < 0.5 ? max(a + 2 * b - 1, 0) : min(a + 2 * b - 1, 1), b + 2 * a - 1, a * b, 1 - abs(1 - b - a),
        a <= 0.5 ? multiplied : screened, b < 0.5 ? min(2 * b, a) : max(2 * b - 1, a), 1 - (1 - a) * (1 - b),
        b < 0.5 ? multiplied + a * a * (1 - 2 * b) : sqrt(a) * (2 * b - 1) + 2 * a * (1 - b), a - b,
        a < 0.5 ? 1 - (1 - b) / max(2 * a, 1e-6) : b / max(2 * (1 - a), 1e-6), b};
    return each[mode];
}

// Bayer's matrix of 4 by 4, in seventeenths.
float graph_bayer(float2 pixel) {
    float2 fine = step(0.5, frac(pixel / 2)), coarse = step(0.5, frac(pixel / 4));
    return (4 * (2 * abs(fine.x - fine.y) + fine.x) + 2 * abs(coarse.x - coarse.y) + coarse.x + 1) / 17;
}

static const float Strength = 1;  // For a Normal From Height node from before it had that slot.

// Mikkelsen 2010: the normal of a surface that is raised by `height`.
float3 graph_bumped(float height) {
    float3 n = matprev_point.normal, across = ddx(matprev_point.position), up = ddy(matprev_point.position);
    float area = dot(across, cross(up, n));
    return normalize(abs(area) * n - sign(area) * (ddx(height) * cross(up, n) + ddy(height) * cross(n, across)));
}

float2 graph_turn(float2 p, float angle) {
    return float2(p.x * cos(angle) - p.y * sin(angle), p.x * sin(angle) + p.y * cos(angle));
}

float graph_hash(float2 p) { return frac(sin(dot(p, float2(12.9898, 78.233))) * 43758.5453); }

float graph_value_noise(float2 at) {
    float2 cell = floor(at), t = smoothstep(0, 1, at - cell);
    return lerp(lerp(graph_hash(cell), graph_hash(cell + float2(1, 0)), t.x),
                lerp(graph_hash(cell + float2(0, 1)), graph_hash(cell + 1), t.x), t.y);
}

// The slope at a corner of the lattice, from a permutation polynomial modulo 289.
float graph_corner(float2 corner, float2 at) {
    float2 p = fmod(corner, 289);
    float h = fmod((34 * p.x + 1) * p.x, 289) + p.y;
    h = frac(fmod((34 * h + 1) * h, 289) / 41) * 2 - 1;
    return dot(normalize(float2(h - floor(h + 0.5), abs(h) - 0.5)), at - corner);
}

float graph_gradient_noise(float2 at) {
    float2 cell = floor(at), t = at - cell;
    t = t * t * t * (t * (t * 6 - 15) + 10);
    return lerp(lerp(graph_corner(cell, at), graph_corner(cell + float2(1, 0), at), t.x),
                lerp(graph_corner(cell + float2(0, 1), at), graph_corner(cell + 1, at), t.x), t.y);
}

// The distance to the nearest point, and a number for its cell.
float2 graph_voronoi(float2 at, float angle) {
    float2 nearest = float2(8, 0);
    for (int i = 0; i < 9; ++i) {
        float2 cell = floor(at) + float2(i % 3, i / 3) - 1;
        float2 random = frac(sin(mul(cell, float2x2(15.27, 47.63, 99.41, 89.98))) * 46839.32);
        float2 offset = float2(sin(random.y * angle), cos(random.x * angle)) * 0.5 + 0.5;
        float apart = distance(cell + offset, at);
        if (apart < nearest.x) nearest = float2(apart, offset.x);
    }
    return nearest;
}

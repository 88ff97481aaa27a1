// Stand-in for UnityPBSLighting.cginc and UnityStandardBRDF.cginc. Under path shading, a surface shader
// that names Standard becomes OpenPBR instead.

struct SurfaceOutputStandard {
    float3 Albedo;
    float3 Normal;
    float3 Emission;
    float Metallic;
    float Smoothness;
    float Occlusion;
    float Alpha;
};
struct SurfaceOutputStandardSpecular {
    float3 Albedo;
    float3 Specular;
    float3 Normal;
    float3 Emission;
    float Smoothness;
    float Occlusion;
    float Alpha;
};
// Ours, for the stock shaders and Shader Graph: either of the above, and more.
struct SurfaceOutputStandardLit {
    float3 Albedo, Specular, Normal, Emission;
    float Metallic, Smoothness, Occlusion, Alpha, Coat, CoatSmoothness;
    bool SpecularSetup, NoHighlights, NoReflections;
};
struct Unity_GlossyEnvironmentData {
    float roughness;
    float3 reflUVW;
};

#define UNITY_SPECCUBE_LOD_STEPS 6
#define UNITY_BRDF_PBS BRDF1_Unity_PBS

float Pow4(float x) { return x * x * x * x; }
float Pow5(float x) { return x * Pow4(x); }
float DotClamped(float3 a, float3 b) { return saturate(dot(a, b)); }
float LambertTerm(float3 n, float3 l) { return DotClamped(n, l); }
float BlinnTerm(float3 n, float3 h) { return DotClamped(n, h); }
float SmoothnessToPerceptualRoughness(float smoothness) { return 1 - smoothness; }
float PerceptualRoughnessToRoughness(float roughness) { return roughness * roughness; }
float SmoothnessToRoughness(float smoothness) { return (1 - smoothness) * (1 - smoothness); }
float SpecularStrength(float3 f0) { return max(f0.r, max(f0.g, f0.b)); }
float OneMinusReflectivityFromMetallic(float metallic) { return unity_ColorSpaceDielectricSpec.a * (1 - metallic); }

// Schlick 1994.
float3 FresnelLerp(float3 f0, float3 f90, float cosine) { return lerp(f0, f90, Pow5(1 - cosine)); }
float3 FresnelTerm(float3 f0, float cosine) { return FresnelLerp(f0, 1, cosine); }

// Burley 2012.
float DisneyDiffuse(float nv, float nl, float lh, float roughness) {
    float f90 = 0.5 + 2 * roughness * lh * lh;
    return lerp(1, f90, Pow5(1 - nl)) * lerp(1, f90, Pow5(1 - nv));
}

// Walter et al. 2007, and the linear fit of Heitz's height-correlated visibility.
float GGXTerm(float nh, float alpha) {
    float a2 = alpha * alpha, d = nh * nh * (a2 - 1) + 1;
    return UNITY_INV_PI * a2 / (d * d + 1e-7);
}
float SmithJointGGXVisibilityTerm(float nl, float nv, float alpha) {
    return 0.5 / (lerp(2 * nl * nv, nl + nv, alpha) + 1e-5);
}

float3 DiffuseAndSpecularFromMetallic(float3 albedo, float metallic, out float3 f0, out float unreflected) {
    f0 = lerp(unity_ColorSpaceDielectricSpec.rgb, albedo, metallic);
    unreflected = OneMinusReflectivityFromMetallic(metallic);
    return albedo * unreflected;
}
float3 EnergyConservationBetweenDiffuseAndSpecular(float3 albedo, float3 f0, out float unreflected) {
    unreflected = 1 - SpecularStrength(f0);
    return albedo * unreflected;
}

float4 BRDF1_Unity_PBS(float3 albedo, float3 f0, float unreflected, float smoothness, float3 n,
                       float3 v, UnityLight light, UnityIndirect indirect) {
    float3 h = normalize(light.dir + v);
    float nl = DotClamped(n, light.dir), nv = abs(dot(n, v)), lh = DotClamped(light.dir, h);
    float alpha = max(SmoothnessToRoughness(smoothness), 0.002);
    float highlight = UNITY_PI * GGXTerm(DotClamped(n, h), alpha) * SmithJointGGXVisibilityTerm(nl, nv, alpha);
    if (IsGammaSpace()) highlight = sqrt(highlight);
    highlight *= any(f0);
    float3 direct = albedo * DisneyDiffuse(nv, nl, lh, 1 - smoothness) + FresnelTerm(f0, lh) * highlight;
    float reduction = IsGammaSpace() ? 1 - 0.28 * alpha * (1 - smoothness) : 1 / (alpha * alpha + 1);
    float3 mirrored = FresnelLerp(f0, saturate(smoothness + 1 - unreflected), nv) * reduction;
    return float4(direct * nl * light.color + albedo * indirect.diffuse + mirrored * indirect.specular, 1);
}

Unity_GlossyEnvironmentData UnityGlossyEnvironmentSetup(float smoothness, float3 v, float3 n, float3 f0) {
    Unity_GlossyEnvironmentData data;
    data.roughness = 1 - smoothness;
    data.reflUVW = reflect(-v, n);
    return data;
}

float PerceptualRoughnessToMipmapLevel(float roughness) { return roughness * (1.7 - 0.7 * roughness) * UNITY_SPECCUBE_LOD_STEPS; }

// This counts as ambient light, which path shading replaces by reflections in the highlight. But GGXTerm's
// guard leaves a near-mirror only k atan(1 / k) of its energy, so the probe still gives the rest.
float3 Unity_GlossyEnvironment(samplerCUBE probe, float4 decoding, Unity_GlossyEnvironmentData data) {
    float k = Pow4(data.roughness) / sqrt(1e-7);
    float lost = data.roughness < 0.25 && matprev_base_pass ? 1 - k * atan2(1, k) : 0;
    return texCUBElod(probe, float4(data.reflUVW, PerceptualRoughnessToMipmapLevel(data.roughness))).rgb * lerp(lost, 1, matprev_ambient);
}
float3 UnityGI_IndirectSpecular(UnityGIInput data, float occlusion, Unity_GlossyEnvironmentData glossy) {
    return Unity_GlossyEnvironment(unity_SpecCube0, unity_SpecCube0_HDR, glossy) * occlusion;
}
UnityGI UnityGlobalIllumination(UnityGIInput data, float occlusion, float3 normal, Unity_GlossyEnvironmentData glossy) {
    UnityGI gi = UnityGlobalIllumination(data, occlusion, normal);
    gi.indirect.specular = UnityGI_IndirectSpecular(data, occlusion, glossy);
    return gi;
}

#define UNITY_GLOSSY_ENV_FROM_SURFACE(name, s, data) Unity_GlossyEnvironmentData name = \
    UnityGlossyEnvironmentSetup(s.Smoothness, data.worldViewDir, s.Normal, 0)
#define UNITY_GI(gi, s, data) gi = UnityGlobalIllumination(data, s.Occlusion, s.Normal, \
    UnityGlossyEnvironmentSetup(s.Smoothness, data.worldViewDir, s.Normal, 0));
#define UNITY_BRDF_GI(albedo, f0, unreflected, smoothness, normal, viewDir, occlusion, gi) float4(0, 0, 0, 0)

void matprev_split(SurfaceOutputStandardLit s, out float3 diffuse, out float3 f0, out float unreflected) {
    diffuse = DiffuseAndSpecularFromMetallic(s.Albedo, s.Metallic, f0, unreflected);
    if (!s.SpecularSetup) return;
    f0 = s.Specular;
    diffuse = EnergyConservationBetweenDiffuseAndSpecular(s.Albedo, f0, unreflected);
}

float4 LightingStandardLit(SurfaceOutputStandardLit s, float3 viewDir, UnityGI gi) {
    float3 diffuse, f0, n = normalize(s.Normal);
    float unreflected;
    matprev_split(s, diffuse, f0, unreflected);
    if (s.NoReflections) gi.indirect.specular = 0;
    float3 c = BRDF1_Unity_PBS(diffuse, s.NoHighlights ? 0 : f0, unreflected, s.Smoothness, n, viewDir, gi.light, (UnityIndirect)0).rgb +
               BRDF1_Unity_PBS(diffuse, f0, unreflected, s.Smoothness, n, viewDir, (UnityLight)0, gi.indirect).rgb;
    gi.indirect.specular = Unity_GlossyEnvironment(unity_SpecCube0, 1, UnityGlossyEnvironmentSetup(s.CoatSmoothness, viewDir, n, 0));
    float3 coat = BRDF1_Unity_PBS(0, 0.04, 0.96, s.CoatSmoothness, n, viewDir, gi.light, gi.indirect).rgb;
    return float4(c * (1 - s.Coat * FresnelTerm(0.04, abs(dot(n, viewDir)))) + coat * s.Coat, s.Alpha);
}
void LightingStandardLit_GI(SurfaceOutputStandardLit s, UnityGIInput data, inout UnityGI gi) { UNITY_GI(gi, s, data) }

// Glass: alpha fades the diffuse colour and leaves reflections whole. The surface then covers as much
// as it scatters or reflects, and all that it shows is raised to match. `viewDir` is in the space of Normal.
void matprev_keep_reflections(inout SurfaceOutputStandardLit s, float3 viewDir) {
    if (s.Alpha >= 1) return;
    float3 diffuse, f0;
    float unreflected;
    matprev_split(s, diffuse, f0, unreflected);
    float cosine = abs(dot(normalize(s.Normal), normalize(viewDir)));
    float3 mirrored = FresnelLerp(f0, max(f0, s.Smoothness), cosine);
    float covered = max(lerp(SpecularStrength(mirrored), 1, saturate(s.Alpha)), 1e-4);
    s.SpecularSetup = true;
    s.Specular = mirrored / covered;
    s.Albedo = diffuse * s.Alpha / covered / max(1 - SpecularStrength(s.Specular), 1e-4);
    s.Emission /= covered;
    s.Alpha = covered;
}

SurfaceOutputStandardLit matprev_lit_surface(SurfaceOutputStandardLit s) {
#ifdef MATPREV_PREMULTIPLIED
    matprev_keep_reflections(s, _WorldSpaceCameraPos - matprev_point.position);
#endif
    return s;
}
SurfaceOutputStandardLit matprev_lit_surface(SurfaceOutputStandard s) {
    SurfaceOutputStandardLit all_of_it = {s.Albedo, (float3)0, s.Normal, s.Emission, s.Metallic, s.Smoothness, s.Occlusion, s.Alpha, 0, 0, false, false, false};
    return matprev_lit_surface(all_of_it);
}
SurfaceOutputStandardLit matprev_lit_surface(SurfaceOutputStandardSpecular s) {
    SurfaceOutputStandardLit all_of_it = {s.Albedo, s.Specular, s.Normal, s.Emission, 0, s.Smoothness, s.Occlusion, s.Alpha, 0, 0, true, false, false};
    return matprev_lit_surface(all_of_it);
}

float4 LightingStandard(SurfaceOutputStandard s, float3 viewDir, UnityGI gi) {
    return LightingStandardLit(matprev_lit_surface(s), viewDir, gi);
}
float4 LightingStandardSpecular(SurfaceOutputStandardSpecular s, float3 viewDir, UnityGI gi) {
    return LightingStandardLit(matprev_lit_surface(s), viewDir, gi);
}
void LightingStandard_GI(SurfaceOutputStandard s, UnityGIInput data, inout UnityGI gi) { UNITY_GI(gi, s, data) }
void LightingStandardSpecular_GI(SurfaceOutputStandardSpecular s, UnityGIInput data, inout UnityGI gi) { UNITY_GI(gi, s, data) }

#ifdef MATPREV_OPENPBR
float3 matprev_openpbr_base_color;
float matprev_openpbr_base_metalness, matprev_openpbr_specular_weight, matprev_openpbr_specular_roughness;
float matprev_openpbr_coat_weight, matprev_openpbr_coat_roughness;

void matprev_set_standard(SurfaceOutputStandardLit s) {
    float3 color = s.Albedo;
    float metal = saturate(s.Metallic), weight = 1;
    // Whatever is more reflective than a dielectric becomes metal, keeping both colours as far as one
    // base colour can: metal m shows m base as specular and (1 - m) base as diffuse.
    if (s.SpecularSetup) {
        float4 dielectric = unity_ColorSpaceDielectricSpec;
        float3 diffuse = s.Albedo * min(1, (1 - SpecularStrength(s.Specular)) / dielectric.a);
        float3 mirrored = max(s.Specular - dielectric.rgb, 0) / dielectric.a;
        color = diffuse + mirrored;
        metal = SpecularStrength(mirrored) / max(SpecularStrength(mirrored) + SpecularStrength(diffuse), 1e-4);
        weight = saturate(SpecularStrength(s.Specular) / dielectric.r);
    }
    matprev_openpbr_base_color = color * s.Occlusion;
    matprev_openpbr_base_metalness = metal;
    matprev_openpbr_specular_weight = s.NoHighlights && s.NoReflections ? 0 : weight;
    matprev_openpbr_specular_roughness = 1 - s.Smoothness;
    matprev_openpbr_coat_weight = s.Coat;
    matprev_openpbr_coat_roughness = s.Coat > 0 ? 1 - s.CoatSmoothness : 0;
}
#endif

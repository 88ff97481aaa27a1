// Stand-in for UnityPBSLighting.cginc and UnityStandardBRDF.cginc. A surface shader that names
// Standard becomes OpenPBR instead; these functions serve shaders that call them themselves.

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
    float3 direct = albedo * DisneyDiffuse(nv, nl, lh, 1 - smoothness) + FresnelTerm(f0, lh) * highlight;
    float3 mirrored = FresnelLerp(f0, saturate(smoothness + 1 - unreflected), nv) / (alpha * alpha + 1);
    return float4(direct * nl * light.color + albedo * indirect.diffuse + mirrored * indirect.specular, 1);
}

Unity_GlossyEnvironmentData UnityGlossyEnvironmentSetup(float smoothness, float3 v, float3 n, float3 f0) {
    Unity_GlossyEnvironmentData data;
    data.roughness = 1 - smoothness;
    data.reflUVW = reflect(-v, n);
    return data;
}

// This counts as ambient light, which path shading replaces by real reflections.
float3 Unity_GlossyEnvironment(samplerCUBE probe, float4 decoding, Unity_GlossyEnvironmentData data) {
    return lerp(texCUBE(probe, data.reflUVW).rgb * matprev_ambient, matprev_irradiance(data.reflUVW),
                saturate(2 * data.roughness));
}
float3 UnityGI_IndirectSpecular(UnityGIInput data, float occlusion, Unity_GlossyEnvironmentData glossy) {
    return Unity_GlossyEnvironment(unity_SpecCube0, unity_SpecCube0_HDR, glossy) * occlusion;
}
UnityGI UnityGlobalIllumination(UnityGIInput data, float occlusion, float3 normal, Unity_GlossyEnvironmentData glossy) {
    UnityGI gi = UnityGlobalIllumination(data, occlusion, normal);
    gi.indirect.specular = UnityGI_IndirectSpecular(data, occlusion, glossy);
    return gi;
}

float4 LightingStandard(SurfaceOutputStandard s, float3 viewDir, UnityGI gi) {
    float3 f0;
    float unreflected;
    float3 albedo = DiffuseAndSpecularFromMetallic(s.Albedo, s.Metallic, f0, unreflected);
    return float4(BRDF1_Unity_PBS(albedo, f0, unreflected, s.Smoothness, normalize(s.Normal), viewDir,
                                  gi.light, gi.indirect).rgb, s.Alpha);
}
void LightingStandard_GI(SurfaceOutputStandard s, UnityGIInput data, inout UnityGI gi) {
    gi = UnityGlobalIllumination(data, s.Occlusion, s.Normal,
                                 UnityGlossyEnvironmentSetup(s.Smoothness, data.worldViewDir, s.Normal, 0));
}

float4 LightingStandardSpecular(SurfaceOutputStandardSpecular s, float3 viewDir, UnityGI gi) {
    float unreflected;
    float3 albedo = EnergyConservationBetweenDiffuseAndSpecular(s.Albedo, s.Specular, unreflected);
    return float4(BRDF1_Unity_PBS(albedo, s.Specular, unreflected, s.Smoothness, normalize(s.Normal), viewDir,
                                  gi.light, gi.indirect).rgb, s.Alpha);
}
void LightingStandardSpecular_GI(SurfaceOutputStandardSpecular s, UnityGIInput data, inout UnityGI gi) {
    gi = UnityGlobalIllumination(data, s.Occlusion, s.Normal,
                                 UnityGlossyEnvironmentSetup(s.Smoothness, data.worldViewDir, s.Normal, 0));
}

#define UNITY_GLOSSY_ENV_FROM_SURFACE(name, s, data) Unity_GlossyEnvironmentData name = \
    UnityGlossyEnvironmentSetup(s.Smoothness, data.worldViewDir, s.Normal, 0)
#define UNITY_GI(gi, s, data) gi = UnityGlobalIllumination(data, s.Occlusion, s.Normal, \
    UnityGlossyEnvironmentSetup(s.Smoothness, data.worldViewDir, s.Normal, 0));
#define UNITY_BRDF_GI(albedo, f0, unreflected, smoothness, normal, viewDir, occlusion, gi) float4(0, 0, 0, 0)

// The parameters of OpenPBR.

float3 matprev_openpbr_base_color;
float matprev_openpbr_base_metalness, matprev_openpbr_specular_roughness;

void matprev_set_standard(SurfaceOutputStandard s) {
    matprev_openpbr_base_color = min(s.Albedo, 1);
    matprev_openpbr_base_metalness = s.Metallic;
    matprev_openpbr_specular_roughness = 1 - s.Smoothness;
}

// Whatever is more reflective than a dielectric becomes metal, keeping both colours as far as one
// base colour can: metal m shows m base as specular and (1 - m) base as diffuse.
void matprev_set_standard(SurfaceOutputStandardSpecular s) {
    float3 diffuse = s.Albedo * (1 - SpecularStrength(s.Specular)) / unity_ColorSpaceDielectricSpec.a;
    float3 metal = max(s.Specular - unity_ColorSpaceDielectricSpec.rgb, 0) / unity_ColorSpaceDielectricSpec.a;
    matprev_openpbr_base_color = min(diffuse + metal, 1);
    matprev_openpbr_base_metalness = SpecularStrength(metal) / max(SpecularStrength(metal) + SpecularStrength(diffuse), 1e-4);
    matprev_openpbr_specular_roughness = 1 - s.Smoothness;
}

// Stand-in for the Lit and Decal shaders of HDRP, and for the first layer of Layered Lit.
Shader "HDRP Lit" {
    Properties {
        [Enum(Opaque, 0, Transparent, 1)] _SurfaceType ("Surface Type", Float) = 0
        [Enum(Subsurface, 0, Standard, 1, Anisotropy, 2, Iridescence, 3, Specular Color, 4, Translucent, 5)]
        _MaterialID ("Material Type", Float) = 1
        [ToggleUI] _EnableBlendModePreserveSpecularLighting ("Preserve Specular Lighting", Float) = 1
        [HideInInspector] _CullMode ("Cull Mode", Float) = 2
        [ToggleUI] _AlphaCutoffEnable ("Alpha Clipping", Float) = 0
        _AlphaCutoff ("Threshold", Range(0, 1)) = 0.5
        _BaseColor ("Color", Color) = (1, 1, 1, 1)
        _BaseColorMap ("Base Map", 2D) = "white" {}
        _Metallic ("Metallic", Range(0, 1)) = 0
        _Smoothness ("Smoothness", Range(0, 1)) = 0.5
        _MaskMap ("Mask Map", 2D) = "white" {}
        _MetallicRemapMin ("Least Metallic", Range(0, 1)) = 0
        [Formerly(_Metallic)] _MetallicRemapMax ("Most Metallic", Range(0, 1)) = 1
        _SmoothnessRemapMin ("Least Smoothness", Range(0, 1)) = 0
        _SmoothnessRemapMax ("Most Smoothness", Range(0, 1)) = 1
        _AORemapMin ("Least Occlusion", Range(0, 1)) = 0
        _AORemapMax ("Most Occlusion", Range(0, 1)) = 1
        [Normal] _NormalMap ("Normal Map", 2D) = "bump" {}
        _NormalScale ("Normal Scale", Range(0, 8)) = 1
        [Enum(UV0, 0, UV1, 1, UV2, 2, UV3, 3, Planar, 4, Triplanar, 5)] _UVBase ("Base UV Mapping", Float) = 0
        _TexWorldScale ("World Scale", Float) = 1
        _DetailMap ("Detail Map", 2D) = "linearGray" {}
        [ToggleUI] _LinkDetailsWithBase ("Lock to Base Tiling", Float) = 1
        _DetailAlbedoScale ("Detail Albedo Scale", Range(0, 2)) = 1
        _DetailNormalScale ("Detail Normal Scale", Range(0, 2)) = 1
        _DetailSmoothnessScale ("Detail Smoothness Scale", Range(0, 2)) = 1
        _SpecularColor ("Specular Color", Color) = (1, 1, 1, 1)
        _SpecularColorMap ("Specular Map", 2D) = "white" {}
        _CoatMask ("Coat Mask", Range(0, 1)) = 0
        _CoatMaskMap ("Coat Map", 2D) = "white" {}
        [HDR] _EmissiveColor ("Emissive Color", Color) = (0, 0, 0, 1)
        _EmissiveColorMap ("Emissive Map", 2D) = "white" {}
        [ToggleUI] _AlbedoAffectEmissive ("Emission Multiplies with Base", Float) = 0
        _DecalBlend ("Decal Opacity", Range(0, 1)) = 1
    }
    SubShader {
        Cull [_CullMode]
        CGPROGRAM
        #pragma surface surf StandardLit alpha:fade
        sampler2D _BaseColorMap, _MaskMap, _NormalMap, _DetailMap, _SpecularColorMap, _CoatMaskMap, _EmissiveColorMap;
        float4 _BaseColor, _SpecularColor, _EmissiveColor, _BaseColorMap_ST, _DetailMap_ST;
        float _SurfaceType, _MaterialID, _EnableBlendModePreserveSpecularLighting, _AlphaCutoffEnable, _AlphaCutoff;
        float _Metallic, _Smoothness, _MetallicRemapMin, _MetallicRemapMax, _SmoothnessRemapMin, _SmoothnessRemapMax;
        float _AORemapMin, _AORemapMax, _NormalScale, _UVBase, _TexWorldScale, _LinkDetailsWithBase, _DetailAlbedoScale;
        float _DetailNormalScale, _DetailSmoothnessScale, _CoatMask, _AlbedoAffectEmissive, _DecalBlend;

        struct Input { float2 uv_EmissiveColorMap; float3 viewDir; };

        // Triplanar mapping takes the one plane that the surface faces most.
        float2 coordinates() {
            float3 p = matprev_point.position * _TexWorldScale, n = abs(matprev_point.normal);
            if (_UVBase == 5 && n.y < max(n.x, n.z)) return n.x > n.z ? p.zy : p.xy;
            return _UVBase >= 4 ? p.xz : _UVBase == 0 ? matprev_point.uv : matprev_point.uv2;
        }

        // Toward black below a detail of 0.5, and toward white above.
        float3 overlay(float3 value, float detail, float amount) { return lerp(value, step(0.5, detail), amount); }

        void surf(Input IN, inout SurfaceOutputStandardLit o) {
            float2 uv = TRANSFORM_TEX(coordinates(), _BaseColorMap);
            float4 body = tex2D(_BaseColorMap, uv) * _BaseColor, mask = tex2D(_MaskMap, uv);
            o.Albedo = body.rgb;
            o.Normal = UnpackScaleNormal(tex2D(_NormalMap, uv), _NormalScale);
            o.Metallic = _Metallic;
            o.Smoothness = _Smoothness;
            if (matprev_has(_MaskMap)) {
                o.Metallic = lerp(_MetallicRemapMin, _MetallicRemapMax, mask.r);
                o.Occlusion = lerp(_AORemapMin, _AORemapMax, mask.g);
                o.Smoothness = lerp(_SmoothnessRemapMin, _SmoothnessRemapMax, mask.a);
            }
            if (matprev_has(_DetailMap)) {
                float4 detail = tex2D(_DetailMap, TRANSFORM_TEX(_LinkDetailsWithBase != 0 ? uv : coordinates(), _DetailMap));
                float2 amount = saturate(abs(detail.rb * 2 - 1) * float2(_DetailAlbedoScale, _DetailSmoothnessScale));
                float3 root = overlay(sqrt(o.Albedo), detail.r, amount.x * amount.x);
                o.Albedo = lerp(o.Albedo, root * root, mask.b);
                o.Smoothness = overlay(o.Smoothness, detail.b, amount.y * mask.b).x;
                o.Normal = BlendNormals(o.Normal, UnpackScaleNormal(float4(detail.ag, 1, 1), _DetailNormalScale * mask.b));
            }
            if (_MaterialID == 0 || _MaterialID == 5) o.Metallic = 0;
            o.SpecularSetup = _MaterialID == 4;
            o.Specular = tex2D(_SpecularColorMap, uv).rgb * _SpecularColor.rgb;
            o.Coat = _CoatMask * tex2D(_CoatMaskMap, uv).r;
            o.CoatSmoothness = 0.9;
            o.Emission = _EmissiveColor.rgb * tex2D(_EmissiveColorMap, IN.uv_EmissiveColorMap).rgb *
                         LerpWhiteTo(o.Albedo, _AlbedoAffectEmissive);
#ifdef DECAL
            o.Alpha = body.a * _DecalBlend;
#else
            if (_AlphaCutoffEnable != 0) clip(body.a - _AlphaCutoff);
            o.Alpha = _SurfaceType != 0 ? body.a : 1;
            if (_SurfaceType != 0 && _EnableBlendModePreserveSpecularLighting != 0) matprev_keep_reflections(o, IN.viewDir);
#endif
        }
        ENDCG
    }
}

// Stand-in for the Lit and Complex Lit shaders of URP.
Shader "Universal Lit" {
    Properties {
        [Enum(Specular, 0, Metallic, 1)] _WorkflowMode ("Workflow Mode", Float) = 1
        [Enum(Opaque, 0, Transparent, 1)] [Formerly(_Mode)] _Surface ("Surface Type", Float) = 0
        [Enum(Alpha, 0, Premultiply, 1, Additive, 2, Multiply, 3)] _Blend ("Blending Mode", Float) = 0
        [ToggleUI] _BlendModePreserveSpecular ("Preserve Specular Lighting", Float) = 0
        [Enum(Both, 0, Back, 1, Front, 2)] _Cull ("Render Face", Float) = 2
        [ToggleUI] _AlphaClip ("Alpha Clipping", Float) = 0
        _Cutoff ("Threshold", Range(0, 1)) = 0.5
        [Formerly(_Color)] _BaseColor ("Color", Color) = (1, 1, 1, 1)
        [Formerly(_MainTex)] _BaseMap ("Base Map", 2D) = "white" {}
        _Metallic ("Metallic", Range(0, 1)) = 0
        _MetallicGlossMap ("Metallic Map", 2D) = "white" {}
        _SpecColor ("Specular", Color) = (0.2, 0.2, 0.2, 1)
        _SpecGlossMap ("Specular Map", 2D) = "white" {}
        [Formerly(_Glossiness)] _Smoothness ("Smoothness", Range(0, 1)) = 0.5
        [Enum(Map Alpha, 0, Albedo Alpha, 1)] _SmoothnessTextureChannel ("Smoothness Source", Float) = 0
        [ToggleUI] _SpecularHighlights ("Specular Highlights", Float) = 1
        [ToggleUI] [Formerly(_GlossyReflections)] _EnvironmentReflections ("Environment Reflections", Float) = 1
        [Normal] _BumpMap ("Normal Map", 2D) = "bump" {}
        _BumpScale ("Normal Scale", Float) = 1
        _ParallaxMap ("Height Map", 2D) = "black" {}
        _Parallax ("Height Scale", Range(0, 0.08)) = 0.005
        _OcclusionMap ("Occlusion", 2D) = "white" {}
        _OcclusionStrength ("Occlusion Strength", Range(0, 1)) = 1
        [HDR] _EmissionColor ("Emission", Color) = (0, 0, 0, 1)
        _EmissionMap ("Emission Map", 2D) = "white" {}
        _DetailMask ("Detail Mask", 2D) = "white" {}
        _DetailAlbedoMap ("Detail Albedo", 2D) = "linearGray" {}
        _DetailAlbedoMapScale ("Detail Albedo Scale", Range(0, 2)) = 1
        [Normal] _DetailNormalMap ("Detail Normal Map", 2D) = "bump" {}
        _DetailNormalMapScale ("Detail Normal Scale", Range(0, 2)) = 1
        [ToggleUI] _ClearCoat ("Clear Coat", Float) = 0
        _ClearCoatMap ("Clear Coat Map", 2D) = "white" {}
        _ClearCoatMask ("Clear Coat Mask", Range(0, 1)) = 0
        _ClearCoatSmoothness ("Clear Coat Smoothness", Range(0, 1)) = 1
    }
    SubShader {
        Cull [_Cull]
        CGPROGRAM
        #pragma surface surf StandardLit alpha:fade
        #pragma shader_feature _EMISSION
        sampler2D _BaseMap, _MetallicGlossMap, _SpecGlossMap, _BumpMap, _ParallaxMap, _OcclusionMap, _EmissionMap;
        sampler2D _DetailMask, _DetailAlbedoMap, _DetailNormalMap, _ClearCoatMap;
        float4 _BaseColor, _EmissionColor, _DetailAlbedoMap_ST;
        float _WorkflowMode, _Surface, _Blend, _BlendModePreserveSpecular, _AlphaClip, _Cutoff, _Metallic, _Smoothness;
        float _SmoothnessTextureChannel, _SpecularHighlights, _EnvironmentReflections, _BumpScale, _Parallax;
        float _OcclusionStrength, _DetailAlbedoMapScale, _DetailNormalMapScale, _ClearCoat, _ClearCoatMask, _ClearCoatSmoothness;

        struct Input { float2 uv_BaseMap; float3 viewDir; };

        void surf(Input IN, inout SurfaceOutputStandardLit o) {
            float2 uv = IN.uv_BaseMap;
            if (matprev_has(_ParallaxMap)) uv += ParallaxOffset(tex2D(_ParallaxMap, uv).g, _Parallax, IN.viewDir);
            float2 detail_uv = TRANSFORM_TEX(uv, _DetailAlbedoMap);
            float4 body = tex2D(_BaseMap, uv);
            float detail = tex2D(_DetailMask, uv).a;
            o.Albedo = body.rgb * _BaseColor.rgb;
            if (matprev_has(_DetailAlbedoMap))
                o.Albedo *= 1 + (2 * tex2D(_DetailAlbedoMap, detail_uv).rgb - 1) * _DetailAlbedoMapScale * detail;
            o.Normal = UnpackScaleNormal(tex2D(_BumpMap, uv), _BumpScale);
            if (matprev_has(_DetailNormalMap))
                o.Normal = lerp(o.Normal, BlendNormals(o.Normal, UnpackScaleNormal(tex2D(_DetailNormalMap, detail_uv), _DetailNormalMapScale)), detail);

            o.SpecularSetup = _WorkflowMode == 0;
            float4 gloss = o.SpecularSetup ? tex2D(_SpecGlossMap, uv) : tex2D(_MetallicGlossMap, uv);
            o.Specular = matprev_has(_SpecGlossMap) ? gloss.rgb : _SpecColor.rgb;
            o.Metallic = matprev_has(_MetallicGlossMap) ? gloss.r : _Metallic;
            bool in_body = _SmoothnessTextureChannel == 1;
            o.Smoothness = (in_body ? body.a : gloss.a) * _Smoothness;
            o.NoHighlights = _SpecularHighlights == 0;
            o.NoReflections = _EnvironmentReflections == 0;
            o.Occlusion = LerpOneTo(tex2D(_OcclusionMap, uv).g, _OcclusionStrength);
#ifdef COATED
            float2 coat = tex2D(_ClearCoatMap, uv).rg;
            o.Coat = _ClearCoat * _ClearCoatMask * coat.r;
            o.CoatSmoothness = _ClearCoatSmoothness * coat.g;
#endif
#ifdef _EMISSION
            o.Emission = tex2D(_EmissionMap, uv).rgb * _EmissionColor.rgb;
#endif
            float alpha = (in_body ? 1 : body.a) * _BaseColor.a;
            if (_AlphaClip != 0) clip(alpha - _Cutoff);
            // LWRP saved the modes of Standard, of which 3 is Transparent.
            o.Alpha = _Surface != 0 ? alpha : 1;
            if (_Surface != 0 && (_Blend == 1 || _Surface == 3 || _BlendModePreserveSpecular != 0)) matprev_keep_reflections(o, IN.viewDir);
        }
        ENDCG
    }
}

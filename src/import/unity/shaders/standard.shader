// Stand-in for the built-in pipeline's Standard shaders. Values are constants when a material is
// compiled, so a branch on a property or on matprev_has costs nothing.
Shader "Standard" {
    Properties {
        [Enum(Opaque, 0, Cutout, 1, Fade, 2, Transparent, 3)] _Mode ("Rendering Mode", Float) = 0
        _Color ("Color", Color) = (1, 1, 1, 1)
        _MainTex ("Albedo", 2D) = "white" {}
        _Cutoff ("Alpha Cutoff", Range(0, 1)) = 0.5
        [Gamma] _Metallic ("Metallic", Range(0, 1)) = 0
        _MetallicGlossMap ("Metallic Map", 2D) = "white" {}
        _SpecColor ("Specular", Color) = (0.2, 0.2, 0.2, 1)
        _SpecGlossMap ("Specular Map", 2D) = "white" {}
        _Glossiness ("Smoothness", Range(0, 1)) = 0.5
        _GlossMapScale ("Smoothness Scale", Range(0, 1)) = 1
        [Enum(Map Alpha, 0, Albedo Alpha, 1)] _SmoothnessTextureChannel ("Smoothness Source", Float) = 0
        [ToggleUI] _SpecularHighlights ("Specular Highlights", Float) = 1
        [ToggleUI] _GlossyReflections ("Reflections", Float) = 1
        [Normal] _BumpMap ("Normal Map", 2D) = "bump" {}
        _BumpScale ("Normal Scale", Float) = 1
        _ParallaxMap ("Height Map", 2D) = "black" {}
        _Parallax ("Height Scale", Range(0, 0.08)) = 0.02
        _OcclusionMap ("Occlusion", 2D) = "white" {}
        _OcclusionStrength ("Occlusion Strength", Range(0, 1)) = 1
        _EmissionColor ("Emission", Color) = (0, 0, 0, 1)
        _EmissionMap ("Emission Map", 2D) = "white" {}
        _DetailMask ("Detail Mask", 2D) = "white" {}
        _DetailAlbedoMap ("Detail Albedo", 2D) = "gray" {}
        [Normal] _DetailNormalMap ("Detail Normal Map", 2D) = "bump" {}
        _DetailNormalMapScale ("Detail Normal Scale", Float) = 1
        [Enum(UV0, 0, UV1, 1)] _UVSec ("Detail UV Set", Float) = 0
    }
    SubShader {
        CGPROGRAM
        #pragma surface surf StandardLit alpha:fade
        #pragma shader_feature _EMISSION
        sampler2D _MainTex, _MetallicGlossMap, _SpecGlossMap, _BumpMap, _ParallaxMap, _OcclusionMap, _EmissionMap;
        sampler2D _DetailMask, _DetailAlbedoMap, _DetailNormalMap;
        float4 _Color, _EmissionColor, _DetailAlbedoMap_ST;
        float _Mode, _Cutoff, _Metallic, _Glossiness, _GlossMapScale, _SmoothnessTextureChannel, _SpecularHighlights;
        float _GlossyReflections, _BumpScale, _Parallax, _OcclusionStrength, _DetailNormalMapScale, _UVSec;

        struct Input { float2 uv_MainTex; float3 viewDir; float4 color : COLOR; };

        void surf(Input IN, inout SurfaceOutputStandardLit o) {
            float2 shift = 0;
            if (matprev_has(_ParallaxMap)) shift = ParallaxOffset(tex2D(_ParallaxMap, IN.uv_MainTex).g, _Parallax, IN.viewDir);
            float2 uv = IN.uv_MainTex + shift;
            float2 detail_uv = TRANSFORM_TEX(_UVSec == 0 ? matprev_point.uv : matprev_point.uv2, _DetailAlbedoMap) + shift;
            float4 body = tex2D(_MainTex, uv);
#ifdef PARTICLES
            body *= IN.color;
#endif
            float detail = tex2D(_DetailMask, uv).a;
            o.Albedo = body.rgb * _Color.rgb;
            if (matprev_has(_DetailAlbedoMap))
                o.Albedo *= LerpWhiteTo(tex2D(_DetailAlbedoMap, detail_uv).rgb * unity_ColorSpaceDouble.rgb, detail);
            o.Normal = UnpackScaleNormal(tex2D(_BumpMap, uv), _BumpScale);
            if (matprev_has(_DetailNormalMap))
                o.Normal = lerp(o.Normal, BlendNormals(o.Normal, UnpackScaleNormal(tex2D(_DetailNormalMap, detail_uv), _DetailNormalMapScale)), detail);

#ifdef SPECULAR_SETUP
            bool mapped = matprev_has(_SpecGlossMap);
            float4 gloss = tex2D(_SpecGlossMap, uv);
            o.SpecularSetup = true;
            o.Specular = mapped ? gloss.rgb : _SpecColor.rgb;
#else
            bool mapped = matprev_has(_MetallicGlossMap);
            float4 gloss = tex2D(_MetallicGlossMap, uv);
            o.Metallic = mapped ? gloss.r : _Metallic;
#endif
            bool in_body = _SmoothnessTextureChannel == 1;
            o.Smoothness = in_body ? body.a * _GlossMapScale : mapped ? gloss.a * _GlossMapScale : _Glossiness;
#ifdef ROUGHNESS_SETUP
            o.Smoothness = 1 - (matprev_has(_SpecGlossMap) ? tex2D(_SpecGlossMap, uv).r : _Glossiness);
#endif
            o.NoHighlights = _SpecularHighlights == 0;
            o.NoReflections = _GlossyReflections == 0;
            o.Occlusion = LerpOneTo(tex2D(_OcclusionMap, uv).g, _OcclusionStrength);
#ifdef _EMISSION
            o.Emission = tex2D(_EmissionMap, uv).rgb * _EmissionColor.rgb;
#endif
            float alpha = (in_body ? 1 : body.a) * _Color.a;
            if (_Mode == 1) clip(alpha - _Cutoff);
            o.Alpha = _Mode >= 2 ? alpha : 1;
            if (_Mode == 3) matprev_keep_reflections(o, IN.viewDir);
        }
        ENDCG
    }
}

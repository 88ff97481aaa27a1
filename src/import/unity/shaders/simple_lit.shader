// Stand-in for the Simple Lit and Baked Lit shaders of URP.
Shader "Simple Lit" {
    Properties {
        [Enum(Opaque, 0, Transparent, 1)] _Surface ("Surface Type", Float) = 0
        [Enum(Both, 0, Back, 1, Front, 2)] _Cull ("Render Face", Float) = 2
        [ToggleUI] _AlphaClip ("Alpha Clipping", Float) = 0
        _Cutoff ("Threshold", Range(0, 1)) = 0.5
        [Formerly(_Color)] _BaseColor ("Color", Color) = (1, 1, 1, 1)
        [Formerly(_MainTex)] _BaseMap ("Base Map", 2D) = "white" {}
        _SpecColor ("Specular, with smoothness in alpha", Color) = (0.5, 0.5, 0.5, 0.5)
        _SpecGlossMap ("Specular Map", 2D) = "white" {}
        [Normal] _BumpMap ("Normal Map", 2D) = "bump" {}
        [HDR] _EmissionColor ("Emission", Color) = (0, 0, 0, 1)
        _EmissionMap ("Emission Map", 2D) = "white" {}
    }
    SubShader {
        Cull [_Cull]
        CGPROGRAM
        #pragma surface surf Simple alpha:fade
        #pragma shader_feature _EMISSION
        #pragma shader_feature _ _SPECGLOSSMAP _SPECULAR_COLOR
        #pragma shader_feature _GLOSSINESS_FROM_BASE_ALPHA
        sampler2D _BaseMap, _SpecGlossMap, _BumpMap, _EmissionMap;
        float4 _BaseColor, _EmissionColor;
        float _Surface, _AlphaClip, _Cutoff;

        struct Input { float2 uv_BaseMap; };

        float4 LightingSimple(SurfaceOutputStandardSpecular s, float3 l, float3 v, float atten) {
            float peak = pow(DotClamped(s.Normal, normalize(l + v)), exp2(10 * s.Smoothness + 1));
            return float4((s.Albedo * DotClamped(s.Normal, l) + s.Specular * peak) * _LightColor0.rgb * atten, s.Alpha);
        }

        void surf(Input IN, inout SurfaceOutputStandardSpecular o) {
            float4 body = tex2D(_BaseMap, IN.uv_BaseMap) * _BaseColor;
            o.Albedo = body.rgb;
            o.Normal = UnpackNormal(tex2D(_BumpMap, IN.uv_BaseMap));
#if !defined(BAKED) && (defined(_SPECGLOSSMAP) || defined(_SPECULAR_COLOR))
            float4 gloss = tex2D(_SpecGlossMap, IN.uv_BaseMap) * _SpecColor;
            o.Specular = gloss.rgb;
            o.Smoothness = gloss.a;
#endif
#ifdef _GLOSSINESS_FROM_BASE_ALPHA
            o.Smoothness = body.a;
#endif
#if !defined(BAKED) && defined(_EMISSION)
            o.Emission = tex2D(_EmissionMap, IN.uv_BaseMap).rgb * _EmissionColor.rgb;
#endif
            if (_AlphaClip != 0) clip(body.a - _Cutoff);
            o.Alpha = _Surface != 0 ? body.a : 1;
        }
        ENDCG
    }
}

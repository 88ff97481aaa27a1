// Stand-in for the unlit, sprite and particle shaders of all three pipelines. stock.cpp defines the
// macros of each. The output is premultiplied, so that one blend serves every mode.
Shader "Unlit" {
    Properties {
        _Color ("Color", Color) = (1, 1, 1, 1)
        _MainTex ("Texture", 2D) = "white" {}
        _Cutoff ("Alpha Cutoff", Range(0, 1)) = 0.5
        _TintColor ("Tint (particles)", Color) = (0.5, 0.5, 0.5, 0.5)
        [Enum(Opaque, 0, Cutout, 1, Fade, 2, Transparent, 3, Additive, 4)] _Mode ("Rendering Mode (particles)", Float) = 0

        [Header(URP)]
        [Formerly(_Color)] _BaseColor ("Color", Color) = (1, 1, 1, 1)
        [Formerly(_MainTex)] _BaseMap ("Base Map", 2D) = "white" {}
        [Enum(Opaque, 0, Transparent, 1)] _Surface ("Surface Type", Float) = 0
        [Enum(Alpha, 0, Premultiply, 1, Additive, 2)] _Blend ("Blending Mode", Float) = 0
        [ToggleUI] _AlphaClip ("Alpha Clipping", Float) = 0

        [Header(HDRP)]
        _UnlitColor ("Color", Color) = (1, 1, 1, 1)
        _UnlitColorMap ("Color Map", 2D) = "white" {}
        [HDR] _EmissiveColor ("Emissive Color", Color) = (0, 0, 0, 1)
        _EmissiveColorMap ("Emissive Map", 2D) = "white" {}
        [Enum(Opaque, 0, Transparent, 1)] _SurfaceType ("Surface Type", Float) = 0
        [Enum(Alpha, 0, Additive, 1, Premultiply, 4)] _BlendMode ("Blending Mode", Float) = 0
        [ToggleUI] _AlphaCutoffEnable ("Alpha Clipping", Float) = 0
        _AlphaCutoff ("Threshold", Range(0, 1)) = 0.5
    }
    SubShader {
        Cull Off
        Blend One OneMinusSrcAlpha
        CGPROGRAM
        #pragma vertex vert_img
        #pragma fragment frag
        sampler2D _MainTex, _BaseMap, _UnlitColorMap, _EmissiveColorMap;
        float4 _MainTex_ST, _BaseMap_ST, _UnlitColorMap_ST, _EmissiveColorMap_ST;
        float4 _Color, _TintColor, _BaseColor, _UnlitColor, _EmissiveColor;
        float _Cutoff, _Mode, _Surface, _Blend, _AlphaClip, _SurfaceType, _BlendMode, _AlphaCutoffEnable, _AlphaCutoff;

        #define TEXEL(map) tex2D(map, TRANSFORM_TEX(matprev_point.uv, map))

        float4 frag() : SV_Target {
            float4 c = TEXEL(_MainTex);
            float mode = 0;  // As _Mode.
#if defined(UNIVERSAL)
            c = TEXEL(_BaseMap) * _BaseColor;
            if (_AlphaClip != 0) clip(c.a - _Cutoff);
            if (_Surface != 0) mode = _Blend == 2 ? 4 : 2;
#elif defined(HDRP)
            c = TEXEL(_UnlitColorMap) * _UnlitColor;
            c.rgb += TEXEL(_EmissiveColorMap).rgb * _EmissiveColor.rgb;
            if (_AlphaCutoffEnable != 0) clip(c.a - _AlphaCutoff);
            if (_SurfaceType != 0) mode = _BlendMode == 1 ? 4 : 2;
#elif defined(BY_MODE)
            mode = _Mode;
#elif defined(CUTOUT)
            mode = 1;
#elif defined(BLENDED)
            mode = 2;
#elif defined(PREMULTIPLIED)
            mode = 3;
#elif defined(ADDITIVE)
            mode = 4;
#endif
#ifdef UNTEXTURED
            c = 1;
#endif
#ifdef TINTED
            c *= _Color;
#endif
#ifdef DOUBLED
            c *= 2 * _TintColor;
#endif
#ifdef PARTICLES
            c *= matprev_point.color;
#endif
#ifdef MULTIPLYING
            return float4(0, 0, 0, saturate(c.a * (1 - dot(c.rgb, 1 / 3.0))));
#endif
            if (mode == 1) clip(c.a - _Cutoff);
            c.a = mode < 2 ? 1 : saturate(c.a);
            return float4(c.rgb * (mode == 3 ? 1 : c.a), mode == 4 ? 0 : c.a);
        }
        ENDCG
    }
}

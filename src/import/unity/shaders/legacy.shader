// Stand-in for the lit Legacy, Mobile and Nature shaders. stock.cpp defines the macros of each.
Shader "Legacy" {
    Properties {
        _Color ("Main Color", Color) = (1, 1, 1, 1)
        _MainTex ("Base", 2D) = "white" {}
        _Cutoff ("Alpha Cutoff", Range(0, 1)) = 0.5
        _SpecColor ("Specular Color", Color) = (0.5, 0.5, 0.5, 1)
        _Shininess ("Shininess", Range(0, 1)) = 0.078125
        [Normal] _BumpMap ("Normal Map", 2D) = "bump" {}
        _ParallaxMap ("Height Map", 2D) = "black" {}
        _Parallax ("Height", Range(0, 0.08)) = 0.02
        _Detail ("Detail", 2D) = "gray" {}
        _DecalTex ("Decal", 2D) = "black" {}
        _Illum ("Illumination", 2D) = "white" {}
        _ReflectColor ("Reflection Color", Color) = (1, 1, 1, 0.5)
        _Cube ("Reflection", Cube) = "" {}
    }
    SubShader {
        CGPROGRAM
        #pragma surface surf BlinnPhong alpha:fade
        #pragma shader_feature _ GEOM_TYPE_FROND GEOM_TYPE_LEAF GEOM_TYPE_FACING_LEAF
        sampler2D _MainTex, _BumpMap, _ParallaxMap, _Detail, _DecalTex, _Illum;
        samplerCUBE _Cube;
        float4 _Color, _ReflectColor;
        float _Cutoff, _Shininess, _Parallax;

        struct Input { float2 uv_MainTex, uv_BumpMap, uv_Detail, uv_DecalTex, uv_Illum; float3 viewDir, worldRefl; };

        void surf(Input IN, inout SurfaceOutput o) {
            float2 shift = 0;
#ifdef PARALLAX
            shift = ParallaxOffset(tex2D(_ParallaxMap, IN.uv_BumpMap).a, _Parallax, IN.viewDir);
#endif
            float4 texel = tex2D(_MainTex, IN.uv_MainTex + shift);
#ifdef DECAL
            float4 decal = tex2D(_DecalTex, IN.uv_DecalTex);
            if (matprev_has(_DecalTex)) texel.rgb = lerp(texel.rgb, decal.rgb, decal.a);
#endif
#ifdef UNTINTED
            _Color = _SpecColor = 1;
#endif
            float4 body = texel * _Color;
            o.Albedo = body.rgb;
            o.Normal = float3(0, 0, 1);
            o.Alpha = 1;
#ifdef DETAIL
            o.Albedo *= tex2D(_Detail, IN.uv_Detail).rgb * unity_ColorSpaceDouble.rgb;
#endif
#ifdef BUMPED
            o.Normal = UnpackNormal(tex2D(_BumpMap, IN.uv_BumpMap + shift));
#endif
#if defined(SPECULAR) || defined(VERTEX_LIT)
            o.Gloss = texel.a;
            o.Specular = max(_Shininess, 1.0 / 128);
#endif
#ifdef GLOWING
            o.Emission = body.rgb * tex2D(_Illum, IN.uv_Illum + shift).a;
#endif
#ifdef REFLECTIVE
            o.Emission = texCUBE(_Cube, WorldReflectionVector(IN, o.Normal)).rgb * texel.a * _ReflectColor.rgb;
#endif
#ifdef TRANSPARENT
            o.Alpha = body.a;
#endif
#if defined(CUTOUT) || defined(SPEEDTREE) && (defined(GEOM_TYPE_FROND) || defined(GEOM_TYPE_LEAF) || defined(GEOM_TYPE_FACING_LEAF))
            clip(body.a - _Cutoff);
#endif
        }
        ENDCG
    }
}

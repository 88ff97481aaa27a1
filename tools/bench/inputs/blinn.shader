Shader "Blinn" { SubShader { Pass { Tags { "LightMode" = "ForwardBase" } CGPROGRAM
    #pragma vertex vert
    #pragma fragment frag
    #include "Lighting.cginc"
    #include "blinn.cginc"
    fixed4 _Color;
    struct v2f { float4 pos : SV_POSITION; float3 normal : TEXCOORD0; float3 world : TEXCOORD1; };
    v2f vert(appdata_base v) {
        v2f o;
        o.pos = UnityObjectToClipPos(v.vertex);
        o.normal = UnityObjectToWorldNormal(v.normal);
        o.world = mul(unity_ObjectToWorld, v.vertex).xyz;
        return o;
    }
    fixed4 frag(v2f i) : SV_Target {
        half3 l = normalize(UnityWorldSpaceLightDir(i.world)), v = normalize(UnityWorldSpaceViewDir(i.world));
        return fixed4(shine(_Color.rgb, normalize(i.normal), l, v) + UNITY_LIGHTMODEL_AMBIENT.rgb * _Color.rgb, 1);
    }
ENDCG } } }

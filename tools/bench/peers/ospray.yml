# OSPRay needs another Python than Blender does.
name: matprev-ospray
channels:
  - conda-forge
dependencies:
  - ospray=3.2
  - numpy
  - pip
  - pip:
      - OpenImageIO==3.1.*

"""Run by other-viewers inside Blender: imports a glb, draws it in the quickest textured mode, and quits."""

import math
import os
import sys

import bpy
import gpu
import numpy
from mathutils import Euler, Matrix

WIDTH, HEIGHT = 1280, 720

model, picture, further_frames = sys.argv[-3:]
# Blender 3.4's importer uses a name that Debian's NumPy has dropped.
numpy.bool = bool
bpy.data.batch_remove(list(bpy.data.objects))
bpy.ops.import_scene.gltf(filepath=model)

lens = bpy.data.cameras.new("lens")
lens.sensor_fit = "VERTICAL"
lens.angle_y = math.radians(45)
lens.clip_end = 1000
camera = bpy.data.objects.new("camera", lens)
projection = camera.calc_matrix_camera(bpy.context.evaluated_depsgraph_get(), x=WIDTH, y=HEIGHT)
view = Matrix.LocRotScale((-49, 25.6, 1.8), Euler((math.pi / 2, 0, -math.pi / 2)), None).inverted()

area = next(area for area in bpy.context.window_manager.windows[0].screen.areas if area.type == "VIEW_3D")
space = area.spaces.active
space.shading.light = "FLAT"
space.shading.color_type = "TEXTURE"
space.shading.show_backface_culling = True
space.overlay.show_overlays = False
bpy.context.preferences.system.viewport_aa = "OFF"
bpy.context.preferences.system.anisotropic_filter = "FILTER_0"

target = gpu.types.GPUOffScreen(WIDTH, HEIGHT)
for _ in range(1 + int(further_frames)):
    target.draw_view3d(bpy.context.scene, bpy.context.view_layer, space, area.regions[-1], view, projection)
    with target.bind():
        # Reading a pixel waits for the frame.
        gpu.state.active_framebuffer_get().read_color(0, 0, 1, 1, 4, 0, "UBYTE")

with target.bind():
    pixels = gpu.state.active_framebuffer_get().read_color(0, 0, WIDTH, HEIGHT, 4, 0, "FLOAT")
pixels.dimensions = WIDTH * HEIGHT * 4
image = bpy.data.images.new("picture", WIDTH, HEIGHT)
image.pixels.foreach_set(pixels)
image.filepath_raw = picture
image.save()
# Shutting down is no part of the time to a picture.
os._exit(0)

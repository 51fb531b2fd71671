//! Keeps Bevy's entities in step with what the interface has put on the stage.

use std::sync::{Arc, Weak};

use bevy::camera::{RenderTarget, ScalingMode};
use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::light::{CascadeShadowConfigBuilder, DirectionalLightShadowMap, NotShadowCaster, NotShadowReceiver};
use bevy::mesh::UvChannel;
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, Face, TextureFormat};
use bevy::render::renderer::RenderAdapterInfo;
use bevy_egui::{EguiTextureHandle, EguiUserTextures};
use nalgebra::Matrix4;

use super::{SETTLING_FRAMES, Settling};
use crate::frame::Workbench;
use crate::view::{Model, Part, Setting};

/// The scene is scaled to a radius of 1, whatever its units, and the camera stands this far from its middle.
const CAMERA_DISTANCE: f32 = 2.0;
// At Bevy's usual exposure these add up to 1 on a face turned to the viewer, so cloth shows its true colour.
const AMBIENT_LUX: f32 = 400.0;
const KEY_LUX: f32 = 2900.0;
const FILL_LUX: f32 = 700.0;
const KEY_FROM: Vec3 = Vec3::new(-0.5, 0.45, 0.74);
/// How far a raking light stands towards the viewer, against 1 to the side.
const RAKING_RISE: f32 = 0.2;
const SHEER_ALPHA: f32 = 0.45;

#[derive(Component)]
pub struct KeyLight;

#[derive(Component)]
pub struct StageCamera;

#[derive(Resource)]
pub struct Mirror {
    picture: Handle<Image>,
    uploads: Vec<Upload>,
    entities: Vec<Entity>,
    shown: Option<Setting>,
}

/// A model's parts on the graphics card, for as long as the model lives.
struct Upload {
    model: Weak<Model>,
    parts: Vec<(Handle<Mesh>, Handle<StandardMaterial>)>,
}

#[derive(bevy::ecs::system::SystemParam)]
pub struct Shelves<'w> {
    meshes: ResMut<'w, Assets<Mesh>>,
    materials: ResMut<'w, Assets<StandardMaterial>>,
    images: ResMut<'w, Assets<Image>>,
}

pub fn set_up(
    mut commands: Commands,
    mut images: ResMut<Assets<Image>>,
    mut textures: ResMut<EguiUserTextures>,
    mut workbench: NonSendMut<Workbench>,
    adapter: Res<RenderAdapterInfo>,
) {
    // With no graphics card, smooth edges and fine shadows cost more than they are worth.
    let (samples, size) =
        if adapter.device_type == wgpu::DeviceType::Cpu { (Msaa::Off, 1024) } else { (Msaa::Sample4, 4096) };
    commands.insert_resource(DirectionalLightShadowMap { size });
    let picture = images.add(Image::new_target_texture(16, 16, TextureFormat::Rgba8UnormSrgb, None));
    workbench.session.stage.picture = textures.add_image(EguiTextureHandle::Strong(picture.clone()));
    let light = |illuminance, from: Vec3, shadow_maps_enabled| {
        let light = DirectionalLight { illuminance, shadow_maps_enabled, shadow_normal_bias: 3.0, ..default() };
        (light, Transform::default().looking_to(-from, Vec3::Y))
    };
    let (minimum_distance, maximum_distance) = (CAMERA_DISTANCE - 1.05, CAMERA_DISTANCE + 1.05);
    let cascades = CascadeShadowConfigBuilder { num_cascades: 1, minimum_distance, maximum_distance, ..default() };
    commands.insert_resource(GlobalAmbientLight { brightness: AMBIENT_LUX, ..default() });
    commands.spawn((
        StageCamera,
        Camera3d::default(),
        Camera { order: -1, is_active: false, ..default() },
        RenderTarget::Image(picture.clone().into()),
        Tonemapping::None,
        samples,
        children![
            (KeyLight, light(KEY_LUX, KEY_FROM, true), cascades.build()),
            light(FILL_LUX, Vec3::new(0.7, -0.1, 0.6), false),
        ],
    ));
    commands.insert_resource(Mirror { picture, uploads: Vec::new(), entities: Vec::new(), shown: None });
}

pub fn mirror(
    mut commands: Commands,
    mut workbench: NonSendMut<Workbench>,
    mut mirror: ResMut<Mirror>,
    mut settling: ResMut<Settling>,
    mut shelves: Shelves,
    camera: Single<(&mut Camera, &mut Projection, &mut Transform), With<StageCamera>>,
    mut key_light: Single<&mut Transform, (With<KeyLight>, Without<StageCamera>)>,
) {
    let (mut camera, mut projection, mut transform) = camera.into_inner();
    let stage = &mut workbench.session.stage;
    mirror.uploads.retain(|upload| upload.model.strong_count() > 0);
    if let Some(setting) = std::mem::take(&mut stage.has_changed).then(|| stage.setting.clone()).flatten() {
        let is_new =
            mirror.shown.as_ref().is_none_or(|shown| shown.props != setting.props || shown.pixels != setting.pixels);
        settling.0 = settling.0.max(if is_new { SETTLING_FRAMES } else { 1 });
        let [width, height] = setting.pixels;
        if let Some(mut picture) =
            shelves.images.get_mut(&mirror.picture).filter(|old| old.size() != UVec2::new(width, height))
        {
            picture.resize(Extent3d { width, height, ..default() });
        }
        let (centre, radius) = (setting.bounds.centre(), (setting.bounds.diagonal() / 2.0).max(f64::MIN_POSITIVE));
        let stage_from_world = Matrix4::new_scaling(1.0 / radius) * Matrix4::new_translation(&-centre.coords);
        if mirror.shown.as_ref().is_none_or(|shown| shown.props != setting.props) {
            mirror.respawn(&mut commands, &mut shelves, &setting, &stage_from_world);
        }
        let turn = setting.orbit.world_from_view().cast::<f32>();
        let rotation = Quat::from_array(turn.coords.into());
        let target = Vec3::from_array(stage_from_world.transform_point(&setting.orbit.target).cast::<f32>().into());
        let towards_viewer = rotation * Vec3::Z;
        *transform = Transform::from_rotation(rotation)
            .with_translation(target + towards_viewer * (CAMERA_DISTANCE - target.dot(towards_viewer)));
        *projection = Projection::Orthographic(OrthographicProjection {
            scaling_mode: ScalingMode::FixedVertical { viewport_height: (setting.height / radius) as f32 },
            far: 2.0 * CAMERA_DISTANCE,
            ..OrthographicProjection::default_3d()
        });
        let raking = setting.raking_deg.map(|degrees| Vec2::from_angle(-degrees.to_radians()).extend(RAKING_RISE));
        **key_light = Transform::default().looking_to(-raking.unwrap_or(KEY_FROM), Vec3::Y);
        let [red, green, blue, _] = setting.backdrop.to_array();
        camera.clear_color = Color::srgb_u8(red, green, blue).into();
        mirror.shown = Some(setting);
    }
    // The picture keeps what was last drawn, so the stage costs nothing while only the panels change.
    camera.is_active = settling.0 > 0 && mirror.shown.is_some();
}

impl Mirror {
    fn respawn(
        &mut self,
        commands: &mut Commands,
        shelves: &mut Shelves,
        setting: &Setting,
        stage_from_world: &Matrix4<f64>,
    ) {
        self.entities.drain(..).for_each(|entity| commands.entity(entity).despawn());
        for prop in &setting.props {
            let model = Arc::downgrade(&prop.model);
            let at = self.uploads.iter().position(|upload| upload.model.ptr_eq(&model)).unwrap_or_else(|| {
                let parts =
                    prop.model.take_parts().into_iter().map(|part| shelves.upload(part, prop.model.is_sheer)).collect();
                self.uploads.push(Upload { model, parts });
                self.uploads.len() - 1
            });
            let placement =
                (stage_from_world * prop.world_from_model * Matrix4::new_translation(&prop.model.origin)).cast::<f32>();
            let transform = Transform::from_matrix(Mat4::from_cols_slice(placement.as_slice()));
            for (mesh, material) in &self.uploads[at].parts {
                let mut entity = commands.spawn((Mesh3d(mesh.clone()), MeshMaterial3d(material.clone()), transform));
                entity.insert_if((NotShadowReceiver, NotShadowCaster), || !prop.model.takes_shadows);
                self.entities.push(entity.id());
            }
        }
    }
}

impl Shelves<'_> {
    fn upload(&mut self, Part { mesh, coat }: Part, is_sheer: bool) -> (Handle<Mesh>, Handle<StandardMaterial>) {
        let ([red, green, blue], opacity) = (coat.colour, if is_sheer { SHEER_ALPHA } else { coat.opacity });
        let material = StandardMaterial {
            base_color: Color::srgb_u8(red, green, blue).with_alpha(opacity),
            alpha_mode: if opacity < 1.0 { AlphaMode::Blend } else { AlphaMode::Opaque },
            base_color_texture: coat.picture.map(|pixels| pixels.handle(&mut self.images)),
            normal_map_channel: if coat.relief.is_some() { UvChannel::Uv1 } else { UvChannel::Uv0 },
            normal_map_texture: coat.relief.map(|pixels| pixels.handle(&mut self.images)),
            perceptual_roughness: 0.9,
            reflectance: 0.1,
            double_sided: coat.is_two_sided,
            cull_mode: (!coat.is_two_sided).then_some(Face::Back),
            ..default()
        };
        (self.meshes.add(mesh), self.materials.add(material))
    }
}

//! The card that tells a walking player how they are doing.

use egui::Ui;

use super::{PanelContext, theme, widgets};
use crate::play::Player;
use crate::play::walker::Death;
use crate::scene::{State, World};
use crate::support::text::printable;
use crate::viewer::clock::TICK;
use crate::viewer::request::SteerRequest;

const WIDTH: f32 = 196.0;

pub fn show(ui: &mut Ui, panel: &mut PanelContext, world: &World, state: &State, player: &Player) {
    ui.set_width(WIDTH);
    ui.spacing_mut().item_spacing.y = 3.0;
    let health = (1.0 - player.walker.harm).max(0.0);
    let bar = egui::ProgressBar::new(health)
        .desired_height(16.0)
        .fill(if health > 0.3 { theme::GOOD } else { theme::ERROR }.gamma_multiply(0.45));
    ui.add(bar.text(format!("Health {:.0}%", health * 100.0)));
    motion(ui, world, player);
    if let Some(landing) = player.landing {
        let colour = if landing.damage > 0.0 { theme::WARNING } else { theme::MUTED };
        ui.colored_label(colour, format!("Fell {:.0} units, and lost {:.0}%", landing.fall, landing.damage * 100.0));
    }
    for &volume in player.volumes.iter().take(4) {
        let remark = match state[volume].is_active {
            Some(false) => ", which is off",
            _ if !player.sets_off(volume) => ", which is for other teams",
            _ => "",
        };
        ui.colored_label(
            widgets::colour(world[volume].colour),
            format!("In the trigger volume {}{remark}", printable(&world[volume].label)),
        );
    }
    let fate = match player.walker.death {
        Some(Death::Landing) => "That landing was deadly.",
        Some(Death::Void) => "You fell out of the level.",
        None if player.walker.is_under(world.bounds) => "You fell out of the level.",
        None => return,
    };
    ui.colored_label(theme::ERROR, fate);
    panel.button(ui, "Back to where you last stood", SteerRequest::Recover);
}

/// Shows the speed over the ground, the latest jump, and the lengths of those before it.
fn motion(ui: &mut Ui, world: &World, player: &Player) {
    let speed = player.speed / TICK.as_secs_f32();
    let in_metres = world.scale.metres_per_unit.map(|metres| format!(" ({:.1} m/s)", speed * metres));
    let mut rows = vec![("Speed", format!("{speed:.0} units/s{}", in_metres.unwrap_or_default()))];
    if let [latest, earlier @ ..] = &player.jumps[..] {
        rows.push(("Jump", format!("{:.1} long, {:.1} high", latest.length, latest.height)));
        let lengths: Vec<String> = earlier.iter().map(|jump| format!("{:.1}", jump.length)).collect();
        rows.extend((!lengths.is_empty()).then(|| ("Before", lengths.join(", "))));
    }
    egui::Grid::new("motion").min_row_height(14.0).spacing([6.0, 2.0]).show(ui, |ui| {
        for (name, value) in rows {
            ui.colored_label(theme::MUTED, name);
            ui.label(value);
            ui.end_row();
        }
    });
}

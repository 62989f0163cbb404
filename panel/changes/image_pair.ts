import { html, nothing } from "lit";
import { guard } from "lit/directives/guard.js";
import { until } from "lit/directives/until.js";
import { toProblem } from "../../host/protocol/problem.ts";
import { hint } from "../kit/controls.ts";
import { define } from "../kit/element.ts";
import { NearElement } from "./near_element.ts";

/** The media type, where a browser can draw the file. In an `img`, an SVG runs and loads nothing. */
export function imageTypeOf(path: string): string | undefined {
  const ending = /\.(png|jpe?g|gif|webp|avif|bmp|svg)$/i.exec(path)?.[1]?.toLowerCase();
  return ending && `image/${{ jpg: "jpeg", svg: "svg+xml" }[ending] ?? ending}`;
}

/** An image before and after. */
export class DockImagePair extends NearElement {
  async #load(): Promise<unknown> {
    const t = this.t.changes;
    try {
      const images = await this.review.images(this.file);
      return (["before", "after"] as const).map((side) =>
        images[side]
          ? html`
            <figure>
              <figcaption class="hint" aria-hidden="true">${t[side]}</figcaption>
              <img alt=${t[side]} src="data:${imageTypeOf(this.file.path)};base64,${images[side]}">
            </figure>
          `
          : nothing
      );
    } catch (error) {
      return hint(this.store.describe(toProblem(error)));
    }
  }

  protected renderNear(): unknown {
    return guard([this.file.version, this.t], () => until(this.#load(), nothing));
  }
}
define("dock-image-pair", DockImagePair);

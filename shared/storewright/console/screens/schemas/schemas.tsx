import type { ScreenProps } from "../props";

export const Schemas = (_: ScreenProps) => <p>PLACEHOLDER</p>;

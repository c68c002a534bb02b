import type { ScreenProps } from "../props";

export const Deleted = (_: ScreenProps) => <p>PLACEHOLDER</p>;

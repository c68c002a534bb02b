import type { ScreenProps } from "../props";
import { OrderList } from "./list";
import { OrderPage } from "./order";
import "./orders.css";

export const Orders = ({ parts: [id] }: ScreenProps) => (id ? <OrderPage key={id} id={id} /> : <OrderList />);

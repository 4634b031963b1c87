import { createRoot } from "react-dom/client";
import { App } from "./app.js";
import "./styles/theme.css";
import "./styles/chat.css";
import "./styles/turn.css";

createRoot(document.getElementById("root") as HTMLElement).render(<App />);

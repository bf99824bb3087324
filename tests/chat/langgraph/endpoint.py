"""A real ag-ui-langgraph endpoint. It prints its port, and shows what its model got at /prompts."""

import socket

import uvicorn
from ag_ui_langgraph import LangGraphAgent, add_langgraph_fastapi_endpoint
from fastapi import FastAPI
from langchain_core.language_models import FakeListChatModel
from langgraph.checkpoint.memory import MemorySaver
from langgraph.graph import END, START, MessagesState, StateGraph

prompts: list[list[object]] = []


async def answer(state: MessagesState) -> dict[str, object]:
    prompts.append([message.content for message in state["messages"]])
    return {"messages": [await FakeListChatModel(responses=["Seen."]).ainvoke(state["messages"])]}


graph = StateGraph(MessagesState).add_node(answer).add_edge(START, "answer").add_edge("answer", END)
app = FastAPI()
app.get("/prompts")(lambda: prompts)
add_langgraph_fastapi_endpoint(app, LangGraphAgent(name="a", graph=graph.compile(MemorySaver())))

listener = socket.create_server(("127.0.0.1", 0))
print(listener.getsockname()[1], flush=True)
uvicorn.Server(uvicorn.Config(app, log_level="warning")).run([listener])

import { Button, DatePicker, Form, Input, Menu, Popconfirm, Select, Space, Table, Tree } from 'antd';
import dayjs from 'dayjs';
import { useEffect, useState } from 'react';
import { mount, useSave } from './shared/app.jsx';
import { PRODUCTS } from './shared/data.mjs';

const optionsOf = (values) => values.map((value) => ({ value, label: value }));
const branch = (title, children) => ({ title, key: title, children: children?.map((child) => branch(child)) });

function Ticket() {
  const save = useSave();
  return (
    <Form
      name="ticket"
      labelCol={{ span: 6 }}
      style={{ maxWidth: 600 }}
      initialValues={{ description: 'The parcel came late.', due: dayjs('2030-05-06') }}
      onFinish={(ticket) => save('ticket', { ...ticket, due: ticket.due?.format('YYYY-MM-DD') })}
    >
      <Form.Item label="Description" name="description" rules={[{ required: true }]}>
        <Input.TextArea />
      </Form.Item>
      <Form.Item label="Labels" name="labels">
        <Select mode="multiple" options={optionsOf(['Billing', 'Damage', 'Refund', 'Shipping', 'Urgent'])} />
      </Form.Item>
      <Form.Item label="Product" name="product">
        <Select options={optionsOf(PRODUCTS.map(({ product }) => product))} />
      </Form.Item>
      <Form.Item label="Due date" name="due">
        <DatePicker />
      </Form.Item>
      <Button type="primary" htmlType="submit">
        Submit
      </Button>
    </Form>
  );
}

function Orders() {
  const save = useSave();
  const [orders, setOrders] = useState();
  useEffect(() => {
    fetch('/api/orders').then(async (response) => setOrders(await response.json()));
  }, []);
  async function remove(number) {
    if (await save('deletion', { number })) setOrders(orders.filter((order) => order.number !== number));
  }
  const actions = (_, { number }) => (
    <Space>
      <a onClick={() => save('shipment', { number })}>Ship</a>
      <Popconfirm title="Delete this order?" onConfirm={() => remove(number)}>
        <a>Delete</a>
      </Popconfirm>
    </Space>
  );
  const columns = [
    { title: 'Order', dataIndex: 'number' },
    { title: 'Customer', dataIndex: 'customer' },
    { title: 'Total', dataIndex: 'total', render: (total) => `$${total}`, sorter: (a, b) => a.total - b.total },
    { title: 'Actions', render: actions },
  ];
  const pagination = new URLSearchParams(location.search).has('all') ? false : undefined;
  return <Table rowKey="number" loading={!orders} dataSource={orders} columns={columns} pagination={pagination} />;
}

function Access() {
  const save = useSave();
  const [rights, setRights] = useState([]);
  const tree = [branch('Sales', ['Quotes', 'Invoices', 'Refunds']), branch('People', ['Payroll', 'Holidays'])];
  return (
    <>
      <Tree checkable treeData={tree} onCheck={setRights} />
      <Button onClick={() => save('access', { rights })}>Save</Button>
    </>
  );
}

function Dashboard() {
  const [section, setSection] = useState('Overview');
  const item = (key, children) => ({ key, label: key, children: children?.map((child) => item(child)) });
  const items = [item('Overview'), item('Reports', ['Revenue', 'Churn', 'Traffic']), item('Admin', ['Users', 'Plans'])];
  return (
    <>
      <Menu mode="horizontal" items={items} selectedKeys={[section]} onClick={({ key }) => setSection(key)} />
      <h2>{section}</h2>
    </>
  );
}

function Verification() {
  const save = useSave();
  return (
    <Form name="verification" layout="vertical" onFinish={(values) => save('code', values)}>
      <Form.Item label="One-time code" name="code" rules={[{ required: true }]}>
        <Input.OTP />
      </Form.Item>
      <Button type="primary" htmlType="submit">
        Verify
      </Button>
    </Form>
  );
}

mount({ Ticket, Orders, Access, Dashboard, Verification });
